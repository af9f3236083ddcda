//! Pictures of an asset, from one viewpoint in every host.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use base64::Engine;
use dcc_ops::Asset;
use dcc_templates::host::Host;
use serde_json::{Value, json};

use crate::launch::{Author, Calls};
use crate::process::Process;

const DRAW: &str = "snapshot.draw";
/// From the front right and above, so that a box shows three sides. At this many radii, a sphere
/// just fits the operation's field of view.
const EYE: [f64; 3] = [2.05, -2.87, 1.85];

#[derive(Clone)]
pub(crate) struct Shot {
    /// Without one, what the host has open.
    pub file: Option<PathBuf>,
    pub eye: [f64; 3],
    pub target: [f64; 3],
}

impl Shot {
    /// There is none of an asset that has no faces.
    pub fn around(asset: &Asset) -> Option<Self> {
        let (target, radius) = asset.sphere()?;
        Some(Self { file: None, eye: [0, 1, 2].map(|at| target[at] + EYE[at] * radius), target })
    }
}

/// Gives each PNG in Base64, or why there is none.
pub(crate) fn draw(calls: &Calls, host: &Host, shots: &[Shot]) -> Vec<Result<String, String>> {
    let folder = match tempfile::tempdir() {
        Ok(folder) if calls.has(DRAW) => folder,
        _ => return vec![Err(format!("{} cannot draw one", host.title)); shots.len()],
    };
    let place = |at: usize| folder.path().join(format!("{at}.png"));
    let described = shots.iter().enumerate().map(|(at, Shot { file, eye, target })| {
        let mut shot = json!({"picture": place(at), "eye": eye, "target": target});
        file.iter().for_each(|file| shot["file"] = json!(file));
        shot
    });
    let drawn = calls.call(Author::Project, DRAW, json!({"shots": described.collect::<Value>()}));
    let picture = |at: usize| {
        let errors = &drawn.as_ref().map_err(ToString::to_string)?["errors"];
        let bytes =
            std::fs::read(place(at)).map_err(|_| errors[at].as_str().unwrap_or_default())?;
        Ok(base64::engine::general_purpose::STANDARD.encode(bytes))
    };
    (0..shots.len()).map(picture).collect()
}

/// An X server with no screen, for a host that draws only in a window. It ends when dropped.
pub(crate) struct Display {
    pub variables: [(&'static str, String); 2],
    _server: Process,
    _authority: tempfile::NamedTempFile,
}

impl Display {
    /// There is none without Xvfb.
    pub fn start() -> Option<Self> {
        let mut cookie = [0; 16];
        getrandom::fill(&mut cookie).ok()?;
        // One entry of an Xauthority file, for any address and display.
        let entry = [&b"\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"[..], &cookie].concat();
        let mut authority = tempfile::NamedTempFile::new().ok()?;
        authority.write_all(&entry).ok()?;
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "640x480x24",
            "-auth",
        ]);
        command
            .arg(authority.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process::start(command).ok()?;
        let number = BufReader::new(server.take_stdout()?).lines().next()?.ok()?;
        let variables =
            [("DISPLAY", format!(":{number}")), ("XAUTHORITY", authority.path().to_str()?.into())];
        Some(Self { variables, _server: server, _authority: authority })
    }
}
