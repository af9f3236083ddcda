//! What the readers' tests share.

use std::path::Path;

use super::{Format, Reading};
use crate::{Asset, Counts, Wanted};

pub(super) fn read(bytes: impl AsRef<[u8]>, format: Format) -> Reading<Counts> {
    super::count(bytes.as_ref(), format, Path::new("no-such-folder/a"))
}

pub(super) fn whole(bytes: &[u8], format: Format) -> Reading<Asset> {
    let wanted = Wanted { path: Path::new("no-such-folder/a"), is_whole: true };
    Asset::of(super::read(bytes, format, wanted)?)
}

/// Top-level objects, all objects, distinct vertices and triangles.
#[track_caller]
pub(super) fn counts(bytes: impl AsRef<[u8]>, format: Format) -> [u64; 4] {
    let stats = read(bytes, format).unwrap();
    let extra = |key| stats.extra.get(key).map_or(0, |value| value.as_u64().unwrap());
    let triangles = extra("triangle_count");
    assert_eq!(stats.has_mesh, triangles > 0);
    [stats.object_count, extra("total_object_count"), stats.vertex_count, triangles]
}

#[track_caller]
pub(super) fn bounds(bytes: impl AsRef<[u8]>, format: Format) -> [[f64; 3]; 2] {
    let stats = read(bytes, format).unwrap();
    ["min", "max"]
        .map(|end| serde_json::from_value(stats.extra["bounding_box"][end].clone()).unwrap())
}

#[track_caller]
pub(super) fn refused(bytes: impl AsRef<[u8]>, format: Format, words: &str) {
    let reason = read(bytes, format).unwrap_err();
    assert!(reason.contains(words), "{format:?}: {reason}");
}

#[track_caller]
pub(super) fn reads_alike_from_windows(text: &str, format: Format) {
    let expected = read(text, format).unwrap();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for variant in [marked.as_bytes(), &marked.as_bytes()[3..], &little, &big] {
        assert_eq!(read(variant, format).unwrap(), expected);
    }
}

/// No part of the file may pass for a different scene.
#[track_caller]
pub(super) fn notices_every_cut(bytes: impl AsRef<[u8]>, format: Format) {
    let bytes = bytes.as_ref();
    let whole = read(bytes, format).unwrap();
    for length in 0..bytes.len() {
        if let Ok(stats) = read(&bytes[..length], format) {
            assert_eq!(stats, whole, "cut at {length} of {}", bytes.len());
        }
    }
}

/// Damages the file in seeded ways. None may panic, or yield more than the file can hold.
pub(super) fn survives_mutation(bytes: impl AsRef<[u8]>, format: Format) {
    const EXTREMES: [&[u8]; 6] =
        [b"\xFF\xFF\xFF\xFF", b"\0\0\0\0", b"9", b"-1", b"1e99", b"4294967295"];
    let rounds = 3000 * std::env::var("TEST_FUZZ_SCALE").map_or(1, |it| it.parse().unwrap());
    let mut state = 0x5EED_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let (mut refusals, sound) = (0, whole(bytes.as_ref(), format));
    for _ in 0..rounds {
        let mut damaged = bytes.as_ref().to_vec();
        for _ in 0..=below(3) {
            let at = below(damaged.len());
            let extreme = EXTREMES[below(EXTREMES.len())];
            match below(8) {
                0 => damaged.truncate(at + 1),
                1 | 2 => damaged[at] ^= 1 << below(8),
                3 | 4 => drop(damaged.splice(at..=at, extreme.iter().copied())),
                _ => damaged[at..].iter_mut().zip(extreme).for_each(|(old, new)| *old = *new),
            }
        }
        if let (Ok(sound), Ok(asset)) = (&sound, whole(&damaged, format)) {
            drop((sound.diff(&asset, ""), asset.diff(sound, ""), asset.inventory().to_string()));
        }
        match read(&damaged, format) {
            Ok(stats) => assert!(stats.vertex_count + stats.object_count <= damaged.len() as u64),
            Err(_) => refusals += 1,
        }
    }
    assert!(refusals > rounds / 4, "only {refusals} were refused");
}
