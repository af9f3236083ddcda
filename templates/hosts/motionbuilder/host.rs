use crate::record::{CoreAdapter, Hook, Launcher, Record, Settings, Site, Start};

pub const RECORD: Record = Record {
    id: "motionbuilder",
    title: "MotionBuilder",
    core_name: Some("mobu"),
    formats: &["fbx"],
    modules: &["pyfbsdk"],
    core_adapter: CoreAdapter::PYTHON_37,
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    programs: &["mobupy"],
    places: &[
        ("linux", "/usr/autodesk/MotionBuilder*/bin/linux_64/mobupy"),
        ("windows", "$ProgramFiles/Autodesk/MotionBuilder*/bin/x64/mobupy.exe"),
    ],
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[
            ("any", "$MB_CONFIG_DIR/PythonStartup"),
            ("linux", "$HOME/MB/{version}/config/PythonStartup"),
            ("windows", "$Documents/MB/{version}/config/PythonStartup"),
        ],
        oldest: &[2022],
        suffix: "-x64",
        ..Settings::ANY_VERSION
    }),
    files: &["dcc_skills_hook.py"],
    ..Hook::PYTHON
};
