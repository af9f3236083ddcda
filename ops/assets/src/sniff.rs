//! Guesses what a file really is, once its reader has refused it.

use super::{Format, fbx, stl, text};

const FOREIGN: [(&[u8], &str); 11] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\x1F\x8B", "gzip data"),
    (b"\x28\xB5\x2F\xFD", "Zstandard data, such as a compressed .blend"),
    (b"BLENDER", "a .blend file"),
    (b"//Maya", "a Maya scene"),
    (b"Ogawa", "an Alembic file"),
    (b"gimp xcf", "a GIMP image"),
    (b"%PDF", "a PDF document"),
    (b"<", "HTML or XML"),
];

pub(super) fn mislabelled(bytes: &[u8], claimed: Format) -> Option<String> {
    let head = bytes[..bytes.len().min(4096)].trim_ascii_start();
    if let Some(format) = known_format(bytes, head) {
        let name = format.name();
        return (format != claimed)
            .then(|| format!("it seems to be {name}; give it the extension .{name}"));
    }
    let (_, kind) = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic))?;
    Some(format!("it seems to be {kind}"))
}

fn known_format(bytes: &[u8], head: &[u8]) -> Option<Format> {
    let has_line = |start: &[u8]| text::lines(head).any(|(_, line)| line.starts_with(start));
    if head.starts_with(fbx::BINARY_MAGIC) || has_line(b"FBXHeaderExtension:") {
        Some(Format::Fbx)
    } else if head.starts_with(b"glTF") {
        Some(Format::Glb)
    } else if head.starts_with(b"PXR-USDC") || head.starts_with(b"#usda") {
        Some(Format::Usd)
    } else if head.starts_with(b"8BPS") {
        Some(Format::Psd)
    } else if text::words(head).next() == Some(b"ply") {
        Some(Format::Ply)
    } else if head.starts_with(b"solid") || stl::is_binary(bytes) {
        Some(Format::Stl)
    } else if head.starts_with(b"{") && bytes.windows(7).any(|key| key == b"\"asset\"") {
        Some(Format::Gltf)
    } else {
        has_line(b"v ").then_some(Format::Obj)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::refused;
    use super::*;

    #[test]
    fn every_reader_says_what_a_foreign_file_seems_to_be() {
        let samples: [(&[u8], &str); 9] = [
            (b"Kaydara FBX Binary  \0\x1a\0", "fbx"),
            (b"# cube\nv 0 0 0\n", "obj"),
            (br#"{"asset": {"version": "2.0"}}"#, "gltf"),
            (b"glTF\x02\0\0\0", "glb"),
            (b"solid a\nendsolid a\n", "stl"),
            (b"ply\r\nformat ascii 1.0\r\n", "ply"),
            (b"8BPS\0\x01", "psd"),
            (b"\x89PNG\r\n", "a PNG image"),
            (b"\n<!DOCTYPE html>", "HTML"),
        ];
        for (bytes, kind) in samples {
            for format in Format::ALL.into_iter().filter(|format| format.name() != kind) {
                refused(bytes, format, &format!("seems to be {kind}"));
            }
        }
    }
}
