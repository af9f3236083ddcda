use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Makes in `original` the change from `before` to `after`.
///
/// Those two are as a library prints them: with LF, and in TOML with dotted keys brought together.
/// The lines in `kept` are never removed.
pub fn transplant(original: &str, before: &str, after: &str, kept: &[String]) -> String {
    let ending = if original.contains("\r\n") { "\r\n" } else { "\n" };
    let [bare, before, after] = [original, before, after].map(|text| Vec::from_iter(text.lines()));
    let mut origins = vec![None; before.len()];
    for step in capture_diff_slices(Algorithm::Myers, &before, &bare) {
        if step.tag() == DiffTag::Equal {
            step.old_range().zip(step.new_range()).for_each(|(at, from)| origins[at] = Some(from));
        }
    }
    let mut lines: Vec<_> = original.split_inclusive('\n').map(Some).chain([None]).collect();
    let mut added = vec![Vec::new(); lines.len()];
    for step in capture_diff_slices(Algorithm::Myers, &before, &after) {
        if step.tag() != DiffTag::Equal {
            for at in origins[step.old_range()].iter().flatten() {
                lines[*at].take_if(|_| !kept.iter().any(|comment| comment == bare[*at]));
            }
            let next = origins[step.old_range().start..].iter().flatten().next();
            added[next.copied().unwrap_or(bare.len())].extend(&after[step.new_range()]);
        }
    }
    let mut text = String::new();
    for (added, line) in added.into_iter().zip(lines) {
        if !added.is_empty() && !text.is_empty() && !text.ends_with('\n') {
            text += ending;
        }
        text.extend(added.into_iter().flat_map(|line: &str| [line, ending]).chain(line));
    }
    text
}
