use crate::record::{CoreAdapter, Hook, Launcher, Record, Settings, Site, Start};

pub const RECORD: Record = Record {
    id: "3dsmax",
    title: "3ds Max",
    aliases: &["max"],
    prefix: Some("max"),
    formats: &["fbx", "obj", "stl", "abc"],
    documents: &["max"],
    modules: &["pymxs"],
    core_adapter: CoreAdapter { has_own_runner: true, ..CoreAdapter::PYTHON_37 },
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    programs: &["3dsmaxbatch"],
    places: &[("windows", "$ProgramFiles/Autodesk/3ds Max*/3dsmaxbatch.exe")],
    is_wrapper: true,
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[(
            "windows",
            "$LOCALAPPDATA/Autodesk/3dsMax/{version} - 64bit/{language}/scripts/startup",
        )],
        oldest: &[2022],
        ..Settings::ANY_VERSION
    }),
    // 3ds Max searches every folder there for scripts, unless its name is in parentheses.
    folder: "(dcc_skills)",
    files: &["dcc_skills.ms"],
    ..Hook::PYTHON
};
