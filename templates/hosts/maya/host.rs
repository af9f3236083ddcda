use crate::record::{CoreAdapter, Hook, Launcher, Record, Settings, Site, Start};

pub const RECORD: Record = Record {
    id: "maya",
    title: "Maya",
    formats: &["fbx", "obj", "usd", "abc"],
    documents: &["ma", "mb"],
    modules: &["maya"],
    roles: &["general"],
    core_adapter: CoreAdapter {
        has_own_runner: true,
        imports_siblings: false,
        ..CoreAdapter::PYTHON_37
    },
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    programs: &["mayapy"],
    places: &[
        ("linux", "/usr/autodesk/maya*/bin/mayapy"),
        ("macos", "/Applications/Autodesk/maya*/Maya.app/Contents/bin/mayapy"),
        ("windows", "$ProgramFiles/Autodesk/Maya*/bin/mayapy.exe"),
    ],
    settings_variable: Some(("MAYA_APP_DIR", "maya")),
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[
            ("any", "$MAYA_APP_DIR/modules"),
            ("linux", "$HOME/maya/modules"),
            ("macos", "$HOME/Library/Preferences/Autodesk/maya/modules"),
            ("windows", "$Documents/maya/modules"),
        ],
        ..Settings::ANY_VERSION
    }),
    folder: "dcc_skills/scripts",
    files: &["dcc_skills.mod", "dcc_skills/scripts/userSetup.py"],
    by_hand: "If Maya asks whether to run the module's userSetup.py, allow it.",
    ..Hook::PYTHON
};
