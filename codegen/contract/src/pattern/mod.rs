//! The regular expressions that Rust, Python and JSON Schema read alike.
//!
//! Only syntax on an allow-list passes. `\d`, `\w` and `\s` are ASCII, as under Python's
//! `re.ASCII`, and `$` matches only at the very end.
//!
//! The engines that have lookaheads backtrack, so they give up on a long text. They are also slow
//! to build, and every crate that uses `#[dcc_operation]` builds this one.

mod automaton;
mod reader;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use self::automaton::Automaton;
use self::reader::Node;

const MAX_LENGTH: usize = 1024;
const MAX_SAMPLE: usize = 4096;

#[derive(Debug)]
pub struct Pattern {
    automaton: Automaton,
    /// A short text that the pattern probably matches, for contract tests.
    pub sample: String,
}

impl Pattern {
    /// Compiles a pattern once per process. The error says what is not allowed.
    pub fn get(text: &str) -> Result<Arc<Self>, String> {
        static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Pattern>>>> =
            LazyLock::new(Mutex::default);
        let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pattern) = compiled.get(text) {
            return Ok(pattern.clone());
        }
        if text.len() > MAX_LENGTH {
            return Err(format!("it is over the limit of {MAX_LENGTH} bytes"));
        }
        let whole = reader::read(text)?;
        let pattern = Self { automaton: Automaton::of(&whole)?, sample: sample(&whole) };
        Ok(compiled.entry(text.into()).or_insert(Arc::new(pattern)).clone())
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.automaton.is_match(text)
    }
}

fn sample(node: &Node) -> String {
    match node {
        Node::Set(set) => {
            "aA0_-é".chars().chain([set.ranges[0].0]).find(|c| set.holds(*c)).into_iter().collect()
        }
        Node::Start | Node::End | Node::Ahead { .. } => String::new(),
        Node::Sequence(parts) => parts.iter().map(sample).collect(),
        Node::Choice(choices) => sample(&choices[0]),
        Node::Repeat { least, inner, .. } => {
            let once = sample(inner);
            once.repeat((*least).min(MAX_SAMPLE / once.len().max(1)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeded_patterns_match_what_another_engine_matches() {
        const PIECES: [&str; 22] = [
            "a", "a", "b", "é", ".", "[ab]", "[^a]", "^", "$", "|", "(", "(?:", "(?=", "(?!", ")",
            ")", "*", "+", "?", "{2}", "{1,3}", "{2,}?",
        ];
        let (mut random, mut verdicts) = (fastrand::Rng::with_seed(7), [0; 2]);
        let mut made_of = |pieces: &[&str], most| -> String {
            (0..random.usize(..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        };
        for _ in 0..20_000 {
            let pattern = made_of(&PIECES, 9);
            let Ok(ours) = Pattern::get(&pattern) else { continue };
            let Ok(theirs) = fancy_regex::Regex::new(&pattern) else { continue };
            for text in [0; 8].map(|_| made_of(&["a", "a", "b", "é", "\n"], 6)) {
                let verdict = ours.is_match(&text);
                assert_eq!(verdict, theirs.is_match(&*text).unwrap(), "{pattern} on {text:?}");
                verdicts[usize::from(verdict)] += 1;
            }
        }
        assert!(verdicts.iter().all(|count| *count > 5000), "{verdicts:?}");
    }

    #[test]
    fn a_long_text_gets_its_true_verdict() {
        let pattern = Pattern::get("^(?:(?!ab).)*$").unwrap();
        let text = "a".repeat(1_100_000);
        assert!(pattern.is_match(&text) && !pattern.is_match(&(text + "b")));
    }

    #[test]
    fn counts_that_multiply_are_refused() {
        for pattern in ["(a{1000}){1000}", "(((){1000}){1000}){1000}"] {
            assert!(Pattern::get(pattern).unwrap_err().contains("over the limit"));
        }
    }
}
