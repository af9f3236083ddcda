//! Reads a pattern, and refuses all syntax that is not on the allow-list.

use std::iter::Peekable;
use std::str::Chars;

const MAX_REPEAT: usize = 1000;
const MAX_GROUP_DEPTH: usize = 16;

pub(super) enum Node {
    /// One character.
    Set(Set),
    Start,
    End,
    Ahead {
        is_negated: bool,
        inner: Box<Node>,
    },
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        least: usize,
        most: Option<usize>,
        inner: Box<Node>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Set {
    pub ranges: Vec<(char, char)>,
    is_negated: bool,
}

impl Set {
    pub fn holds(&self, c: char) -> bool {
        self.ranges.iter().any(|(from, to)| (*from..=*to).contains(&c)) != self.is_negated
    }
}

fn set(ranges: &[(char, char)], is_negated: bool) -> Node {
    Node::Set(Set { ranges: ranges.into(), is_negated })
}

pub(super) fn read(text: &str) -> Result<Node, String> {
    let mut reader = Reader { rest: text.chars().peekable(), stretches: false };
    let whole = reader.alternatives(0)?;
    reader.rest.next().map_or(Ok(whole), |_| Err("a `)` has no `(`".into()))
}

type Ranges = &'static [(char, char)];
const DIGIT: Ranges = &[('0', '9')];
const WORD: Ranges = &[('a', 'z'), ('A', 'Z'), ('0', '9'), ('_', '_')];
const SPACE: Ranges = &[(' ', ' '), ('\t', '\r')];

enum Escape {
    Char(char),
    Class { ranges: Ranges, negated: bool },
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    /// Whether what was just read is a repetition with nothing that has to come beside it.
    stretches: bool,
}

impl Reader<'_> {
    fn eat(&mut self, c: char) -> bool {
        self.rest.next_if_eq(&c).is_some()
    }

    fn alternatives(&mut self, depth: usize) -> Result<Node, String> {
        let mut choices = vec![self.sequence(depth)?];
        while self.eat('|') {
            let earlier = self.stretches;
            choices.push(self.sequence(depth)?);
            self.stretches |= earlier;
        }
        Ok(Node::Choice(choices))
    }

    fn sequence(&mut self, depth: usize) -> Result<Node, String> {
        let (mut parts, mut needed, mut endless) = (Vec::new(), 0, Vec::new());
        while let Some(c) = self.rest.next_if(|c| !matches!(c, '|' | ')')) {
            self.stretches = false;
            let atom = match c {
                '^' => Node::Start,
                '$' => Node::End,
                '(' => self.group(depth + 1)?,
                '[' => self.class()?,
                '.' => set(&[('\n', '\n')], true),
                '*' | '+' | '?' | '{' => {
                    return Err(format!("`{c}` has nothing to repeat; escape it to match it"));
                }
                '\\' => match self.escape()? {
                    Escape::Char(c) => set(&[(c, c)], false),
                    Escape::Class { ranges, negated } => set(ranges, negated),
                },
                c => set(&[(c, c)], false),
            };
            // These match no text, and cannot be repeated.
            if matches!(atom, Node::Start | Node::End | Node::Ahead { .. }) {
                parts.push(atom);
                continue;
            }
            let (least, most) = self.repetition()?;
            if most.is_none() && self.stretches {
                return Err("it repeats a repetition, as `(a+)*` does, which can take Python hours; put a separator in the group, or use one class".into());
            }
            needed += usize::from(least > 0);
            endless.extend((most.is_none() || self.stretches).then_some(usize::from(least > 0)));
            parts.push(Node::Repeat { least, most, inner: atom.into() });
        }
        self.stretches = endless.contains(&needed);
        Ok(Node::Sequence(parts))
    }

    fn group(&mut self, depth: usize) -> Result<Node, String> {
        if depth > MAX_GROUP_DEPTH {
            return Err(format!("groups nest over the limit of {MAX_GROUP_DEPTH}"));
        }
        let kind = if self.eat('?') { self.rest.next() } else { Some(':') };
        let Some(kind @ (':' | '=' | '!')) = kind else {
            return Err("the groups allowed are `(...)`, `(?:...)`, `(?=...)` and `(?!...)`".into());
        };
        let inner = self.alternatives(depth)?;
        if !self.eat(')') {
            return Err("a `(` has no `)`".into());
        }
        Ok(if kind == ':' {
            inner
        } else {
            Node::Ahead { is_negated: kind == '!', inner: inner.into() }
        })
    }

    fn class(&mut self) -> Result<Node, String> {
        let negated = self.eat('^');
        let mut ranges = Vec::new();
        while ranges.is_empty() || !self.eat(']') {
            let first = self.member()?;
            let mut ahead = self.rest.clone();
            let is_range = ahead.next() == Some('-') && ahead.next() != Some(']');
            let last = if is_range && self.eat('-') { Some(self.member()?) } else { None };
            match (first, last) {
                (Escape::Char(c), None) => ranges.push((c, c)),
                (Escape::Char(from), Some(Escape::Char(to))) if from <= to => {
                    ranges.push((from, to))
                }
                (Escape::Class { ranges: more, negated: false }, None) => ranges.extend(more),
                (_, None) => {
                    return Err("`\\D`, `\\W` and `\\S` cannot stand inside `[...]`".into());
                }
                _ => {
                    return Err(
                        "a range inside `[...]` is not in order; put a literal `-` last".into()
                    );
                }
            }
        }
        Ok(set(&ranges, negated))
    }

    fn member(&mut self) -> Result<Escape, String> {
        match self.rest.next().ok_or("a `[` has no `]`")? {
            '\\' => self.escape(),
            c @ ('[' | ']') => Err(format!("escape `{c}` inside `[...]`")),
            c @ ('&' | '|' | '~' | '-') if self.rest.peek() == Some(&c) => {
                Err(format!("escape `{c}{c}` inside `[...]`"))
            }
            c => Ok(Escape::Char(c)),
        }
    }

    fn escape(&mut self) -> Result<Escape, String> {
        let c = self.rest.next().ok_or("it ends with a backslash")?;
        let class = |ranges| Escape::Class { ranges, negated: c.is_uppercase() };
        Ok(match c {
            'd' | 'D' => class(DIGIT),
            'w' | 'W' => class(WORD),
            's' | 'S' => class(SPACE),
            'n' => Escape::Char('\n'),
            'r' => Escape::Char('\r'),
            't' => Escape::Char('\t'),
            'x' | 'u' => {
                let length = if c == 'x' { 2 } else { 4 };
                let digits: String =
                    std::iter::from_fn(|| self.rest.next_if(char::is_ascii_hexdigit))
                        .take(length)
                        .collect();
                let code = u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == length);
                Escape::Char(
                    code.and_then(char::from_u32)
                        .ok_or(format!("`\\{c}` needs {length} hexadecimal digits"))?,
                )
            }
            c if c.is_ascii_punctuation() || c == ' ' => Escape::Char(c),
            c => return Err(format!("`\\{c}` is not read alike by Rust and Python")),
        })
    }

    /// The fewest and the most times that the atom just read may appear.
    fn repetition(&mut self) -> Result<(usize, Option<usize>), String> {
        let times = match self.rest.next_if(|c| matches!(c, '*' | '+' | '?' | '{')) {
            None => return Ok((1, Some(1))),
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some(_) => self.counts().ok_or_else(|| {
                format!("write a count as `{{2}}`, `{{2,}}` or `{{2,5}}`, up to {MAX_REPEAT}")
            })?,
        };
        // Laziness changes what is matched, and not whether anything is.
        self.eat('?');
        Ok(times)
    }

    fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        let counts: String =
            std::iter::from_fn(|| self.rest.next_if(|c| c.is_ascii_digit() || *c == ',')).collect();
        let (least, most) = counts.split_once(',').unwrap_or((&counts, &counts));
        let least = least.parse().ok()?;
        let most = if most.is_empty() { None } else { Some(most.parse().ok()?) };
        (self.eat('}') && (least..=MAX_REPEAT).contains(&most.unwrap_or(least)))
            .then_some((least, most))
    }
}
