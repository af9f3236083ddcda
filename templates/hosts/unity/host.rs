use crate::record::{Hook, Language, Launcher, Record, Site, Start};

pub const RECORD: Record = Record {
    id: "unity",
    title: "Unity",
    language: Language::CSharp,
    is_python_native: false,
    installed_bodies: Some("Packages/dev.dcc-skills.bridge/Editor/Skills"),
    formats: &["fbx", "obj"],
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    places: &[
        ("linux", "$HOME/Unity/Hub/Editor/*/Editor/Unity"),
        ("macos", "/Applications/Unity/Hub/Editor/*/Unity.app/Contents/MacOS/Unity"),
        ("windows", "$ProgramFiles/Unity/Hub/Editor/*/Editor/Unity.exe"),
    ],
    headless: &[
        "-batchmode",
        "-nographics",
        "-logFile",
        "-",
        "-projectPath",
        "{bridge}",
        "-executeMethod",
        "DccSkills.Bridge.Serve",
    ],
    opens_bridge: true,
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Project("ProjectSettings/ProjectVersion.txt"),
    folder: "Packages/dev.dcc-skills.bridge",
    from: "Packages/dev.dcc-skills.bridge/",
    only: &[""],
    companion: Some(".meta"),
    ..Hook::PYTHON
};
