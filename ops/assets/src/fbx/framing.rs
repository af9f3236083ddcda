//! Whether an FBX file is all there. ufbx stops at the last section that it needs, and takes a
//! missing one for empty.

use super::BINARY_MAGIC;
use crate::cursor::Cursor;
use crate::{Reading, text};

pub(super) fn check(bytes: &[u8]) -> Reading<()> {
    match bytes.strip_prefix(BINARY_MAGIC) {
        Some(rest) => check_binary(rest, bytes.len() as u64),
        None => check_ascii(bytes),
    }
}

/// Each top-level record says where it ends, and one that ends at zero closes the file.
fn check_binary(after_magic: &[u8], file_length: u64) -> Reading<()> {
    let mut file = Cursor::new(after_magic);
    let read = match file.take(2)? {
        [_, 0] => Cursor::little_endian,
        _ => Cursor::big_endian,
    };
    let width = if read(&mut file, 4)? >= 7500 { 8 } else { 4 };
    loop {
        let end = read(&mut file, width)?;
        if end == 0 {
            return Ok(());
        }
        let position = file_length - file.rest().len() as u64;
        file.take(end.checked_sub(position).ok_or("a record ends before it begins")?)?;
    }
}

fn check_ascii(text: &[u8]) -> Reading<()> {
    let mut depth = 0_i64;
    let (mut has_header, mut has_last_section) = (false, false);
    let mut last_section = "Connections";
    let mut in_string = false;
    for (_, line) in text::lines(text) {
        has_header |= line.starts_with(b"FBXHeaderExtension:");
        // Before version 6, each model names its children, and the takes follow the models.
        if let Some(version) = line.strip_prefix(b"FBXVersion:")
            && text::number(text::words(version).next()).is_ok_and(|version: u32| version < 6000)
        {
            last_section = "Takes";
        }
        let name = line.strip_prefix(last_section.as_bytes());
        let opens_last_section = depth == 0 && name.is_some_and(|rest| rest.starts_with(b":"));
        for byte in line {
            match byte {
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b';' => break,
                b'{' => {
                    depth += 1;
                    has_last_section |= opens_last_section;
                }
                b'}' => depth -= 1,
                _ => {}
            }
        }
    }
    if !has_header {
        Err("it has no FBX header".into())
    } else if depth != 0 {
        Err("it is cut off or corrupt: its braces do not match".into())
    } else if !has_last_section {
        Err(format!("it is cut off: it has no `{last_section}` section"))
    } else {
        Ok(())
    }
}
