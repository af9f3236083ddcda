use crate::record::{Hook, Record, Settings, Site};

pub const RECORD: Record = Record {
    id: "substance_painter",
    title: "Substance Painter",
    core_name: Some("substance3d_painter"),
    modules: &["substance_painter"],
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const HOOK: Hook = Hook {
    site: Site::Settings(Settings {
        places: &[("any", "$Documents/Adobe/Adobe Substance 3D Painter/python")],
        ..Settings::ANY_VERSION
    }),
    // Unlike one in `plugins`, it does not have to be enabled.
    files: &["startup/dcc_skills_hook.py"],
    ..Hook::PYTHON
};
