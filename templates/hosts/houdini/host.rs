use crate::record::{CoreAdapter, Hook, Launcher, Record, Settings, Site, Start};

pub const RECORD: Record = Record {
    id: "houdini",
    title: "Houdini",
    formats: &["fbx", "obj", "gltf", "glb", "stl", "ply", "usd", "abc"],
    documents: &["hip", "hiplc", "hipnc"],
    modules: &["hou"],
    core_adapter: CoreAdapter::PYTHON_37,
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    programs: &["hython"],
    places: &[
        ("linux", "$HFS/bin/hython"),
        ("linux", "/opt/hfs*/bin/hython"),
        (
            "macos",
            "/Applications/Houdini/Houdini*/Frameworks/Houdini.framework/Versions/Current/Resources/bin/hython",
        ),
        ("windows", "$ProgramFiles/Side Effects Software/Houdini*/bin/hython.exe"),
    ],
    // Houdini ignores the variable unless it has a place for the version.
    settings_variable: Some(("HOUDINI_USER_PREF_DIR", "houdini__HVER__")),
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[
            ("any", "$HOUDINI_USER_PREF_DIR/packages"),
            ("linux", "$HOME/houdini{version}/packages"),
            ("macos", "$HOME/Library/Preferences/houdini/{version}/packages"),
            ("windows", "$HOME/houdini{version}/packages"),
            ("windows", "$Documents/houdini{version}/packages"),
        ],
        oldest: &[19, 5],
        placeholder: Some("__HVER__"),
        ..Settings::ANY_VERSION
    }),
    folder: "dcc_skills/scripts/python",
    // One version of Houdini is built for several of Python, and reads only its own folder.
    files: &[
        "dcc_skills.json",
        "dcc_skills/python3.7libs/uiready.py",
        "dcc_skills/python3.9libs/uiready.py",
        "dcc_skills/python3.10libs/uiready.py",
        "dcc_skills/python3.11libs/uiready.py",
        "dcc_skills/python3.12libs/uiready.py",
        "dcc_skills/python3.13libs/uiready.py",
        "dcc_skills/python3.14libs/uiready.py",
    ],
    ..Hook::PYTHON
};
