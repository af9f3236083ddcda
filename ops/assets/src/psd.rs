//! Photoshop's PSD and PSB. Only the layer records are read; pixels are measured and skipped.

use glam::DAffine3;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};

use super::Reading;
use super::cursor::Cursor;
use crate::Format;
use crate::holder::Holder;
use crate::scene::{Node, Role, Scene};

/// In a PSB, these tagged blocks have a length of eight bytes.
const WIDE_KEYS: [&[u8]; 21] = [
    b"Alph", b"FELS", b"FEid", b"FMsk", b"FXid", b"LMsk", b"Layr", b"Lr16", b"Lr32", b"Mt16",
    b"Mt32", b"Mtrn", b"PxSD", b"artd", b"cinf", b"extd", b"extn", b"lnk2", b"lnk3", b"lnkE",
    b"pths",
];

struct Header {
    /// The bytes in a length that PSB widens.
    wide: u64,
    channels: u64,
    height: u64,
    width: u64,
    depth: u64,
}

enum Record {
    Layer,
    /// Records run from bottom to top, so this marker precedes its group's layers.
    GroupBottom,
    Group,
}

pub(super) fn read(bytes: &[u8]) -> Reading<Scene> {
    let mut file = Cursor::new(bytes);
    let header = header(&mut file)?;
    let _colour_table = section(&mut file, 4)?;
    let _resources = section(&mut file, 4)?;
    let layers = layers(section(&mut file, header.wide)?, header.wide)?;
    check_composite(file, &header)?;

    let mut scene = Scene::new(Holder::of(Format::Psd), DAffine3::IDENTITY);
    scene.canvas = Some([header.width, header.height]);
    scene.nodes = layers;
    // A flattened image has no records, and opens as one background layer.
    if scene.nodes.is_empty() {
        scene.nodes.push(Node { role: Role::Layer, ..Node::default() });
    }
    Ok(scene)
}

fn header(file: &mut Cursor) -> Reading<Header> {
    if file.take(4)? != b"8BPS" {
        return Err("it does not begin with Photoshop's signature".into());
    }
    let wide = match file.big_endian(2)? {
        1 => 4,
        2 => 8,
        version => return Err(format!("its version, {version}, is neither PSD nor PSB")),
    };
    let _reserved = file.take(6)?;
    let header = Header {
        wide,
        channels: file.big_endian(2)?,
        height: file.big_endian(4)?,
        width: file.big_endian(4)?,
        depth: file.big_endian(2)?,
    };
    let _colour_mode = file.take(2)?;
    let sound = (1..=56).contains(&header.channels)
        && [header.height, header.width].iter().all(|side| (1..=300_000).contains(side))
        && [1, 8, 16, 32].contains(&header.depth);
    sound.then_some(header).ok_or_else(|| "its header is corrupt".into())
}

fn section<'a>(outer: &mut Cursor<'a>, length_bytes: u64) -> Reading<Cursor<'a>> {
    let length = outer.big_endian(length_bytes)?;
    outer.take(length).map(Cursor::new)
}

fn layers(mut layers_and_masks: Cursor, wide: u64) -> Reading<Vec<Node>> {
    if layers_and_masks.rest().is_empty() {
        return Ok(Vec::new());
    }
    let found = layer_list(section(&mut layers_and_masks, wide)?, wide)?;
    if !found.is_empty() || layers_and_masks.rest().len() < 4 {
        return Ok(found);
    }
    if !layers_and_masks.rest().starts_with(b"8B") {
        let _global_mask = section(&mut layers_and_masks, 4)?;
    }
    // Documents of 16 and 32 bits keep their layers in a tagged block instead.
    while let Some((key, block)) = tagged_block(&mut layers_and_masks, wide)? {
        if matches!(key, b"Layr" | b"Lr16" | b"Lr32") {
            return layer_list(block, wide);
        }
    }
    Ok(found)
}

fn layer_list(mut list: Cursor, wide: u64) -> Reading<Vec<Node>> {
    let mut layers = Vec::new();
    if list.rest().is_empty() {
        return Ok(layers);
    }
    // The sign only says what the composite's first alpha channel means.
    let records = (list.big_endian(2)? as i16).unsigned_abs();
    let unbalanced = || "its layer groups are not balanced".to_owned();
    let mut pixel_bytes = 0;
    let records = (0..records).map(|_| record(&mut list, wide, &mut pixel_bytes));
    let mut groups = Vec::new();
    for (record, name) in records.collect::<Reading<Vec<_>>>()?.into_iter().rev() {
        let layer = Node { parent: groups.last().copied(), ..Node::named(name) };
        match record {
            Record::GroupBottom => drop(groups.pop().ok_or_else(unbalanced)?),
            Record::Layer => layers.push(Node { role: Role::Layer, ..layer }),
            Record::Group => {
                groups.push(layers.len());
                layers.push(Node { role: Role::Group, ..layer });
            }
        }
    }
    list.take(pixel_bytes)?;
    groups.is_empty().then_some(layers).ok_or_else(unbalanced)
}

fn record(list: &mut Cursor, wide: u64, pixel_bytes: &mut u64) -> Reading<(Record, String)> {
    let _rectangle = list.take(16)?;
    for _ in 0..list.big_endian(2)? {
        let _channel_id = list.take(2)?;
        *pixel_bytes = pixel_bytes.saturating_add(list.big_endian(wide)?);
    }
    if !list.take(12)?.starts_with(b"8BIM") {
        return Err("a layer record is corrupt".into());
    }
    let mut details = section(list, 4)?;
    let _mask = section(&mut details, 4)?;
    let _blending_ranges = section(&mut details, 4)?;
    let mut name = String::from_utf8_lossy(section(&mut details, 1)?.rest()).into_owned();
    let mut record = Record::Layer;
    while let Some((key, mut block)) = tagged_block(&mut details, wide)? {
        if matches!(key, b"lsct" | b"lsdk") {
            record = match block.big_endian(4)? {
                1 | 2 => Record::Group,
                3 => Record::GroupBottom,
                _ => Record::Layer,
            };
        } else if key == b"luni" {
            let length = block.big_endian(4)?;
            let units = block.take(2 * length)?.as_chunks().0.iter().copied();
            let units = Vec::from_iter(units.map(u16::from_be_bytes));
            name = String::from_utf16_lossy(&units).trim_end_matches('\0').into();
        }
    }
    Ok((record, name))
}

fn tagged_block<'a>(blocks: &mut Cursor<'a>, wide: u64) -> Reading<Option<(&'a [u8], Cursor<'a>)>> {
    // Writers disagree on the padding, but it is always zeros.
    let padding = blocks.rest().iter().take_while(|byte| **byte == 0).count();
    blocks.take(padding as u64)?;
    if blocks.rest().len() < 12 {
        return Ok(None);
    }
    if !matches!(blocks.take(4)?, b"8BIM" | b"8B64") {
        return Err("a block of layer information is corrupt".into());
    }
    let key = blocks.take(4)?;
    let length_bytes = if WIDE_KEYS.contains(&key) { wide } else { 4 };
    Ok(Some((key, section(blocks, length_bytes)?)))
}

/// The merged image comes last, so a cut anywhere after the layers shows here.
fn check_composite(mut image: Cursor, header: &Header) -> Reading<()> {
    let rows = header.channels * header.height;
    let plain = rows * (header.width * header.depth).div_ceil(8);
    let length = match image.big_endian(2)? {
        0 => plain,
        1 => (0..rows).map(|_| image.big_endian(header.wide / 2)).sum::<Reading<u64>>()?,
        2 | 3 => return check_deflated(image.rest(), plain),
        method => return Err(format!("its compression, {method}, is unknown")),
    };
    image.take(length).map(drop)
}

/// A deflated image does not state its length. Its channels may be one stream, or one each.
fn check_deflated(mut rest: &[u8], length: u64) -> Reading<()> {
    let (mut state, mut pixels) = (InflateState::new_boxed(DataFormat::Zlib), vec![0; 1 << 16]);
    let mut seen = 0;
    while seen <= length {
        let step = inflate(&mut state, rest, &mut pixels, MZFlush::None);
        (rest, seen) = (&rest[step.bytes_consumed..], seen + step.bytes_written as u64);
        match step.status {
            Ok(MZStatus::StreamEnd) if seen >= length => break,
            Ok(MZStatus::StreamEnd) => state.reset(DataFormat::Zlib),
            Ok(MZStatus::Ok) => {}
            _ => return Err("its merged image is cut off or corrupt".into()),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::Format::Psd;
    use super::super::testing::*;

    fn sized(width: usize, body: &[u8]) -> Vec<u8> {
        [&(body.len() as u64).to_be_bytes()[8 - width..], body].concat()
    }

    /// From the bottom up: `.` is a layer, and brackets enclose a group.
    fn layer_list(stack: &str, wide: usize) -> Vec<u8> {
        let mut list = (-(stack.len() as i16)).to_be_bytes().to_vec();
        for symbol in stack.chars() {
            let mut details = b"\0\0\0\0\0\0\0\0\x01a\0\0".to_vec();
            match symbol {
                '[' => details.extend(b"8BIMlsct\0\0\0\x04\0\0\0\x03"),
                ']' => details.extend(b"8BIMlsct\0\0\0\x04\0\0\0\x01"),
                _ => {}
            }
            list.extend([0; 16]);
            list.extend([0, 1, 0, 0]);
            list.extend(&2_u64.to_be_bytes()[8 - wide..]);
            list.extend(b"8BIMnorm\xFF\0\0\0");
            list.extend(sized(4, &details));
        }
        list.extend(vec![0; 2 * stack.len()]);
        list
    }

    /// A grey image of 3 by 2 pixels.
    fn document(stack: &str, version: u8, depth: u8) -> Vec<u8> {
        let wide = 4 * usize::from(version);
        let list = sized(wide, &layer_list(stack, wide));
        let layers = match depth {
            8 => list,
            _ => [&vec![0; wide + 4][..], b"8BIMPatt\0\0\0\x01x\0\0\08BIMLr16", &list].concat(),
        };
        let mut bytes = b"8BPS".to_vec();
        bytes.extend([0, version, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, depth, 0, 1]);
        bytes.extend([0; 8]);
        bytes.extend(sized(wide, &layers));
        bytes.extend(vec![0; 2 + 6 * usize::from(depth / 8)]);
        bytes
    }

    #[test]
    fn a_group_is_one_top_level_layer() {
        for (version, depth) in [(1, 8), (2, 8), (1, 16), (2, 16)] {
            let bytes = document(".[..].", version, depth);
            assert_eq!(counts(&bytes, Psd), [3, 5, 0, 0]);
            notices_every_cut(&bytes, Psd);
            survives_mutation(&bytes, Psd);
        }
        assert_eq!(counts(document("[.[[].]]", 1, 8), Psd), [1, 5, 0, 0]);
    }

    #[test]
    fn a_cut_in_a_deflated_image_is_seen() {
        let plain = document(".", 1, 8);
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&[1, 2, 3, 4, 5, 6], 6);
        let bytes = [&plain[..plain.len() - 8], &[0, 2], &deflated].concat();
        assert_eq!(counts(&bytes, Psd), [1, 1, 0, 0]);
        notices_every_cut(&bytes, Psd);
        survives_mutation(&bytes, Psd);
    }

    #[test]
    fn a_flattened_image_is_its_background() {
        let bytes = document("", 1, 8);
        assert_eq!(counts(&bytes, Psd), [1, 1, 0, 0]);
        let extra = read(&bytes, Psd).unwrap().extra;
        assert_eq!([&extra["width"], &extra["height"]], [3, 2]);
    }

    #[test]
    fn damage_is_refused() {
        refused(document("[..", 1, 8), Psd, "not balanced");
        refused(document(".]", 1, 8), Psd, "not balanced");
        let bytes = document("..", 1, 8);
        refused(&bytes[..bytes.len() - 1], Psd, "cut off");
    }
}
