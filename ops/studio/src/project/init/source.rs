//! Where a repository gets dcc-skills, as pip and cargo each spell it.

use std::path::Path;

use anyhow::{Result, ensure};
use dcc_manifest::paths;
use serde_json::json;

#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// What `pip install` takes, in the repository's root.
    pub pip: String,
    /// The `dcc-ops` dependency of a crate in [`super::CRATE`]. A wheel holds no crates.
    pub cargo: Option<String>,
    /// It is a place on this machine that a clone of the repository does not have.
    pub is_local: bool,
}

impl Source {
    /// A relative path is under the working folder.
    pub fn parse(given: &str, root: &Path) -> Result<Self> {
        ensure!(
            !given.trim().is_empty() && !given.contains(char::is_control),
            "--source has to be a folder, a wheel or a git URL, on one line"
        );
        let as_ssh = given
            .split_once(':')
            .filter(|(login, _)| login.contains('@') && !login.contains(['/', '\\']))
            .map(|(login, path)| format!("ssh://{login}/{}", path.trim_start_matches('/')));
        match as_ssh.as_deref().unwrap_or(given).split_once("://") {
            Some((scheme, rest)) => Self::url(scheme, &rest.replace(' ', "%20")),
            None => Self::path(Path::new(given), root),
        }
    }

    fn url(scheme: &str, rest: &str) -> Result<Self> {
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        ensure!(
            !authority.rsplit_once('@').is_some_and(|(login, _)| login.contains(':')),
            "--source holds a password, which would be committed; give the URL without it"
        );
        let scheme = scheme.trim_start_matches("git+");
        let (whole, is_local) = (format!("{scheme}://{rest}"), scheme == "file");
        let path = path.split('#').next().unwrap_or(path);
        if path.ends_with(".whl") {
            return Ok(Self { pip: whole, cargo: None, is_local });
        }
        let (path, pin) = match path.rsplit_once('@') {
            Some((path, name)) => (path, format!(", {} = {}", kind_of_ref(name), json!(name))),
            None => (path, String::new()),
        };
        let url = json!(format!("{scheme}://{authority}{path}"));
        let cargo = Some(format!("{{ git = {url}{pin} }}"));
        Ok(Self { pip: format!("git+{whole}"), cargo, is_local })
    }

    fn path(given: &Path, root: &Path) -> Result<Self> {
        let real = super::real_path(given)?;
        let text = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let inside = real.strip_prefix(root).ok().map(text);
        let ops = match &inside {
            Some(inside) => paths::relative(super::CRATE, &paths::join(inside, "ops")),
            None => text(&real.join("ops")),
        };
        let has_crates = real.join("ops/Cargo.toml").is_file();
        Ok(Self {
            cargo: has_crates.then(|| format!("{{ path = {} }}", json!(ops))),
            is_local: inside.is_none(),
            // Without the dot, pip would look a bare name up in its index.
            pip: inside.map_or_else(|| text(&real), |inside| format!("./{inside}")),
        })
    }
}

/// pip takes any ref after `@`, while cargo has to be told which kind it is.
fn kind_of_ref(name: &str) -> &'static str {
    let is_hash = name.len() >= 7 && name.chars().all(|c| c.is_ascii_hexdigit());
    if is_hash || name.starts_with("refs/") {
        "rev"
    } else if name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) {
        "tag"
    } else {
        "branch"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_spelt_for_pip_and_for_cargo() {
        let spelt = |given| {
            let source = Source::parse(given, Path::new("/")).unwrap();
            format!("{} {}", source.pip, source.cargo.unwrap_or_default())
        };
        for (given, expected) in [
            ("https://a.test/b", r#"git+https://a.test/b { git = "https://a.test/b" }"#),
            (
                "git@a.test:b.git@v1.2",
                r#"git+ssh://git@a.test/b.git@v1.2 { git = "ssh://git@a.test/b.git", tag = "v1.2" }"#,
            ),
            (
                "git+file:///a b@fix/c",
                r#"git+file:///a%20b@fix/c { git = "file:///a%20b", branch = "fix/c" }"#,
            ),
            (
                "file:///a@0123abc",
                r#"git+file:///a@0123abc { git = "file:///a", rev = "0123abc" }"#,
            ),
            ("https://a.test/b.whl#sha256=00", "https://a.test/b.whl#sha256=00 "),
        ] {
            assert_eq!(spelt(given), expected);
        }
    }
}
