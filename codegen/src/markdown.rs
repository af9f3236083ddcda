//! Users' text in Markdown and rustdoc, where it has to stay text.

/// Whether Markdown would show the text as it is. `Code spans` are taken as meant.
fn is_inert(text: &str) -> bool {
    let is_plain = |prose: &str| {
        let chars: Vec<_> = prose.chars().collect();
        let is_in_word = |at: usize| {
            at > 0
                && chars[at - 1].is_alphanumeric()
                && chars.get(at + 1).is_some_and(|c| c.is_alphanumeric())
        };
        !prose.contains("://")
            && chars
                .iter()
                .enumerate()
                .all(|(at, c)| !"\\*[<&~|\t".contains(*c) && (*c != '_' || is_in_word(at)))
    };
    let opens_prose = |line: &str| {
        let is_list = line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', ')']);
        line.is_empty()
            || (line.starts_with(|c: char| c.is_alphanumeric() || "`(\"'".contains(c))
                && !is_list
                && !line.ends_with(' '))
    };
    text.lines().all(|line| {
        opens_prose(line)
            && !line.contains("``")
            && line.matches('`').count() % 2 == 0
            && line.split('`').step_by(2).all(is_plain)
    })
}

/// Paragraphs. Text that would be read as markup is fenced, which leaves every character as it is.
pub fn block(text: &str) -> String {
    if is_inert(text) { text.into() } else { fenced("text", text) }
}

pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    format!("{fence}{language}\n{text}\n{fence}")
}

/// The text of a table's cell.
#[cfg(feature = "emit")]
pub(crate) fn cell(text: &str) -> String {
    if is_inert(text) && !text.contains(['\n', '|']) {
        return text.into();
    }
    let escape = |c: char| match c {
        '\n' => "<br>".into(),
        '\\' | '`' | '*' | '_' | '[' | '<' | '&' | '~' | '|' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
