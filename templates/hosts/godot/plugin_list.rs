//! The list of enabled plug-ins in `project.godot`. All else in the file stays byte for byte.
//!
//! Godot drops comments when it saves the file, and a second list would hide the first. So a
//! marked block is added only where there is no list, and otherwise the entry is its own mark.

use std::ops::Range;

type Result<T> = std::result::Result<T, &'static str>;

const SECTION: &str = "[editor_plugins]";
const OPENING: &str = "PackedStringArray(";

pub fn with(text: &str, entry: &str) -> Result<String> {
    let quoted = format!("\"{entry}\"");
    let Some(list) = find(text)? else {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let last = if text.ends_with('\n') { newline } else { "" };
        return Ok(format!("{text}{}{last}", block(entry, newline)));
    };
    let (before, after) = text.split_at(list.start);
    Ok(match text[list].trim() {
        entries if entries.contains(&quoted) => text.into(),
        "" => format!("{before}{quoted}{after}"),
        _ => format!("{before}{quoted}, {after}"),
    })
}

pub fn without(text: &str, entry: &str) -> Result<String> {
    for newline in ["\r\n", "\n"] {
        if let Some((before, after)) = text.split_once(&block(entry, newline)) {
            let rest = after.strip_prefix(newline).filter(|_| before.ends_with('\n'));
            return Ok(format!("{before}{}", rest.unwrap_or(after)));
        }
    }
    let Some(list) = find(text)? else { return Ok(text.into()) };
    let Some((left, right)) = text[list.clone()].split_once(&format!("\"{entry}\"")) else {
        return Ok(text.into());
    };
    let (left, right) = match right.trim_start().strip_prefix(',') {
        Some(rest) => (left, rest.strip_prefix(' ').unwrap_or(rest)),
        None => (left.trim_end().strip_suffix(',').unwrap_or(left), right),
    };
    Ok([&text[..list.start], left, right, &text[list.end..]].concat())
}

fn block(entry: &str, newline: &str) -> String {
    let list = format!("enabled={OPENING}\"{entry}\")");
    ["", "; dcc-skills: begin", SECTION, &list, "; dcc-skills: end"].join(newline)
}

/// What is between the parentheses of the list that counts, which is the last.
fn find(text: &str) -> Result<Option<Range<usize>>> {
    let (mut end, mut is_inside, mut value) = (0, false, None);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let bare = line.trim_start_matches(['\u{feff}', ' ', '\t']);
        if bare.starts_with('[') {
            is_inside = bare.starts_with(SECTION);
        } else if let Some((key, rest)) = bare.split_once('=')
            && is_inside
            && key.trim_end() == "enabled"
        {
            value = Some(&text[end - rest.len()..]);
        }
    }
    let between = |value: &str| {
        let entries = value.trim_start().strip_prefix(OPENING)?;
        let (start, mut is_quoted) = (text.len() - entries.len(), false);
        let length = entries.find(|c| {
            is_quoted ^= c == '"';
            c == ')' && !is_quoted
        })?;
        Some(start..start + length)
    };
    let why = "its list of enabled plug-ins is not in Godot 4's form";
    value.map(|value| between(value).ok_or(why)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_given_back_as_it_was() {
        let files = [
            "",
            "config_version=5",
            "config_version=5\n",
            "\u{feff}config_version=5\r\n\r\n[xr]\r\nenabled=true",
            "[editor_plugins]\n\n[xr]\nenabled=true\n",
            "[editor_plugins]\nenabled=PackedStringArray()\n",
            "[editor_plugins]\r\nenabled = PackedStringArray( \"a (1)\",\r\n \"b\" )\r\n",
        ];
        for file in files {
            let enabled = with(file, "ours").unwrap();
            assert!(enabled[find(&enabled).unwrap().unwrap()].starts_with("\"ours\""), "{file}");
            assert_eq!(enabled.matches(OPENING).count(), 1);
            assert_eq!(with(&enabled, "ours").unwrap(), enabled);
            assert_eq!(without(&enabled, "ours").unwrap(), file);
            assert_eq!(without(file, "ours").unwrap(), file);
        }
    }

    #[test]
    fn the_entry_is_found_after_godot_has_saved_the_file() {
        let file = |list: &str| format!("{SECTION}\n\nenabled={OPENING}{list})\n");
        let lists = [(r#""a", "ours""#, r#""a""#), (r#""a", "ours", "z""#, r#""a", "z""#)];
        for (saved, left) in lists {
            assert_eq!(without(&file(saved), "ours").unwrap(), file(left));
        }
    }

    #[test]
    fn godot_3_is_refused() {
        assert!(with("[editor_plugins]\nenabled=PoolStringArray( \"a\" )\n", "ours").is_err());
    }
}
