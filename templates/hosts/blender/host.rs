use crate::record::{CoreAdapter, Hook, Launcher, Record, Settings, Site, Start};

pub const RECORD: Record = Record {
    id: "blender",
    title: "Blender",
    formats: &["fbx", "obj", "gltf", "glb", "stl", "ply", "usd", "abc"],
    documents: &["blend"],
    modules: &["bpy"],
    is_default: true,
    core_adapter: CoreAdapter::PYTHON_37,
    start: Start::Headless(&LAUNCHER),
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const LAUNCHER: Launcher = Launcher {
    programs: &["blender"],
    places: &[
        ("linux", "/snap/bin/blender"),
        ("linux", "/opt/blender*/blender"),
        ("linux", "/usr/local/blender*/blender"),
        ("linux", "$HOME/blender*/blender"),
        ("linux", "$HOME/.steam/steam/steamapps/common/Blender/blender"),
        ("macos", "/Applications/Blender*.app/Contents/MacOS/Blender"),
        ("macos", "$HOME/Applications/Blender*.app/Contents/MacOS/Blender"),
        ("windows", "$ProgramFiles/Blender Foundation/Blender*/blender.exe"),
        ("windows", "$ProgramFiles(x86)/Steam/steamapps/common/Blender/blender.exe"),
    ],
    // Without the exit code, which has to precede the script, a script's error exits with 0.
    headless: &["--background", "--python-exit-code", "1", "--python", "{bridge}/start.py"],
    gui: &["--python-exit-code", "1", "--python", "{bridge}/start.py"],
    factory: &["--factory-startup"],
    ..Launcher::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[
            ("any", "$BLENDER_USER_SCRIPTS"),
            ("any", "$BLENDER_USER_RESOURCES/scripts"),
            ("linux", "$XDG_CONFIG_HOME/blender/{version}/scripts"),
            ("linux", "$HOME/.config/blender/{version}/scripts"),
            ("macos", "$HOME/Library/Application Support/Blender/{version}/scripts"),
            ("windows", "$APPDATA/Blender Foundation/Blender/{version}/scripts"),
        ],
        oldest: &[3, 4],
        portable: &["portable/scripts", "../Resources/portable/scripts"],
        tells_version: true,
        ..Settings::ANY_VERSION
    }),
    files: &["startup/dcc_skills_hook.py"],
    ..Hook::PYTHON
};
