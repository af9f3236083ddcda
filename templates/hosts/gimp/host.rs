use crate::record::{Hook, Launcher, Record, Settings, Site, Start};

pub const RECORD: Record = Record {
    id: "gimp",
    title: "GIMP",
    is_python_native: false,
    formats: &["psd"],
    documents: &["xcf"],
    modules: &["gi"],
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    programs: &["gimp-console-3", "gimp-console"],
    places: &[
        ("macos", "/Applications/GIMP*.app/Contents/MacOS/gimp-console"),
        ("windows", "$ProgramFiles/GIMP 3/bin/gimp-console-3*.exe"),
        ("windows", "$LOCALAPPDATA/Programs/GIMP 3/bin/gimp-console-3*.exe"),
    ],
    // The folder comes by a variable, since a path in this line would be read as code.
    headless: &[
        "--no-interface",
        "--new-instance",
        "--batch-interpreter=python-fu-eval",
        "--batch",
        "import os, runpy; runpy.run_path(os.environ['DCC_SKILLS_BRIDGE'] + '/start.py', run_name='__main__')",
        "--quit",
    ],
    settings_variable: Some(("GIMP3_DIRECTORY", "gimp")),
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[
            ("any", "$GIMP3_DIRECTORY/plug-ins"),
            ("linux", "$XDG_CONFIG_HOME/GIMP/{version}/plug-ins"),
            ("linux", "$HOME/.config/GIMP/{version}/plug-ins"),
            ("macos", "$HOME/Library/Application Support/GIMP/{version}/plug-ins"),
            ("windows", "$APPDATA/GIMP/{version}/plug-ins"),
        ],
        oldest: &[3, 0],
        tells_version: true,
        migrates: true,
        ..Settings::ANY_VERSION
    }),
    folder: "gimp_dcc_skills",
    only: &["dcc_skills_bridge/", "gimp_dcc_skills.py"],
    ..Hook::PYTHON
};
