//! What the text formats share. They stay bytes, since names come in any encoding.

use std::borrow::Cow;
use std::str::FromStr;

use super::Reading;

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
pub(super) fn without_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return rest.into(),
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes),
        _ => return bytes.into(),
    };
    let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into_bytes().into()
}

/// Lines with their numbers, counted from 1.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    (1..).zip(text.split(move |byte| *byte == end).map(<[u8]>::trim_ascii))
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(super) fn number<T: FromStr>(word: Option<&[u8]>) -> Reading<T> {
    let word = word.ok_or("a number is missing; the file may be cut off")?;
    let parsed = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
    parsed.ok_or_else(|| format!("{} is not a valid number here", quoted(word)))
}

pub(super) fn point<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Reading<[f32; 3]> {
    let point: [f32; 3] = [number(words.next())?, number(words.next())?, number(words.next())?];
    let is_finite = point.iter().all(|value| value.is_finite());
    is_finite.then_some(point).ok_or_else(|| "a vertex position is not a finite number".into())
}

/// What follows a line's first word.
pub(super) fn rest(line: &[u8]) -> Cow<'_, str> {
    let line = line.trim_ascii();
    String::from_utf8_lossy(line[words(line).next().map_or(0, <[u8]>::len)..].trim_ascii())
}

/// A piece of the file, made short and safe to print.
pub(super) fn quoted(bytes: &[u8]) -> String {
    format!("`{}`", bytes[..bytes.len().min(60)].escape_ascii())
}

/// A name, made safe to print on one line.
pub(super) fn shown(name: &str) -> String {
    let escaped = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    name.chars().map(escaped).collect()
}

pub(super) fn plural(count: u64, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{count} vertices"),
        _ => format!("{count} {noun}s"),
    }
}
