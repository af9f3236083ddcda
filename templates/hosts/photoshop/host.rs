use crate::record::{Hook, Language, Record, Start};

pub const RECORD: Record = Record {
    id: "photoshop",
    title: "Photoshop",
    language: Language::JavaScript,
    is_python_native: false,
    installed_bodies: Some("skills"),
    formats: &["psd"],
    start: Start::Relay,
    hook: Some(&HOOK),
    ..Record::PYTHON
};

const HOOK: Hook = Hook {
    folder: "",
    only: &[""],
    by_hand: "In Adobe's UXP Developer Tool, add the manifest.json in {place} and load it.\n\
        Keep `dcc-skills launch --host {host}` running: the plug-in dials it.",
    ..Hook::PYTHON
};
