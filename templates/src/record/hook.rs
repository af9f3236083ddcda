//! Where a host looks for code as it starts, and what is put there.

/// In a place, this stands for each version of the host.
pub const VERSION: &str = "{version}";

/// In a place, this follows the version's folder and stands for each of Autodesk's language codes.
pub const LANGUAGE: &str = "{language}";

/// In a hook's source and in `by_hand`, this stands for the bridge's folder as a Python string.
pub const FOLDER: &str = "\"{folder}\"";

/// Its paths are relative to a place.
pub struct Hook {
    pub site: Site,
    /// The folder that holds the bridge, and nothing of the user's.
    pub folder: &'static str,
    /// The folder of the bundle that goes there.
    pub from: &'static str,
    /// What the paths that are taken from it begin with.
    pub only: &'static [&'static str],
    /// Each file that starts the bridge. Its source has the same name, in the host's `hook/`.
    pub files: &'static [&'static str],
    pub listed_in: Option<Listing>,
    /// The ending of the files that the host keeps beside ours.
    pub companion: Option<&'static str>,
    /// What is left for the user to do. `{host}` is the id, and `{place}` the place.
    pub by_hand: &'static str,
}

pub enum Site {
    Settings(Settings),
    /// One of the host's own projects, which has a file that matches this pattern.
    Project(&'static str),
    /// The host has no such folder, so it is told of one under our home.
    Home,
}

pub struct Settings {
    /// By the system's name, or `any`. Each starts with a variable, and the first whose variable
    /// is set counts. `$Documents` is the user's folder of that name.
    pub places: &'static [(&'static str, &'static str)],
    /// The oldest version with a bridge, in as many numbers as a folder's name has.
    pub oldest: &'static [u32],
    /// What may follow the version in that name.
    pub suffix: &'static str,
    /// What stands for the version in a variable. The host ignores one that lacks it.
    pub placeholder: Option<&'static str>,
    /// Places relative to the program's folder, which count if their parent exists.
    pub portable: &'static [&'static str],
    /// The program answers `--version` at once. Otherwise its path has to tell.
    pub tells_version: bool,
    /// A first start takes over an earlier version's settings, unless its own folder exists.
    pub migrates: bool,
}

/// A file of the user's that lists the enabled plug-ins.
#[derive(Clone, Copy)]
pub struct Listing {
    pub file: &'static str,
    pub entry: &'static str,
    pub with: Edit,
    pub without: Edit,
}

/// Takes the file's text and the entry, and gives the new text or the reason that there is none.
pub type Edit = fn(&str, &str) -> Result<String, &'static str>;

impl Settings {
    pub(crate) const ANY_VERSION: Self = Self {
        places: &[],
        oldest: &[],
        suffix: "",
        placeholder: None,
        portable: &[],
        tells_version: false,
        migrates: false,
    };
}

impl Hook {
    pub(crate) const PYTHON: Self = Self {
        site: Site::Home,
        folder: "dcc_skills",
        from: "",
        only: &["dcc_skills_bridge/", "dcc_skills_startup.py"],
        files: &[],
        listed_in: None,
        companion: None,
        by_hand: "",
    };

    /// For a host that a project declares.
    pub(crate) const DECLARED: Self = Self {
        by_hand: "Put this line in its start-up. It starts the bridge if there is a Qt window:\n  \
        import sys; sys.path.append(\"{folder}\"); \
        import dcc_skills_startup; dcc_skills_startup.start(\"{host}\")\n\
        In a program with no event loop, call `serve` in place of `start`. It does not return.",
        ..Self::PYTHON
    };
}
