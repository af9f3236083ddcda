//! Tells whether a pattern matches, in time that grows in step with the text.
//!
//! The text is read once, from its end. At each place, every lookahead is then known before the
//! part that holds it asks.

use super::reader::{Node, Set};

const MAX_STATES: usize = 100_000;

#[derive(Debug)]
enum State {
    Takes(Set, usize),
    AtStart(usize),
    AtEnd(usize),
    /// Goes on if whether that part matches here is as wanted.
    Asks {
        part: usize,
        wanted: bool,
        next: usize,
    },
    Forks(Vec<usize>),
    Matches,
}

#[derive(Debug)]
pub(super) struct Automaton {
    states: Vec<State>,
    /// The first state of each lookahead, inner ones first, and then of the whole pattern.
    parts: Vec<usize>,
}

impl Automaton {
    pub fn of(pattern: &Node) -> Result<Self, String> {
        let mut automaton = Self { states: Vec::new(), parts: Vec::new() };
        automaton.add_part(pattern).map(|_| automaton)
    }

    fn add_part(&mut self, node: &Node) -> Result<usize, String> {
        let matches = self.push(State::Matches)?;
        let first = self.add(node, matches)?;
        self.parts.push(first);
        Ok(self.parts.len() - 1)
    }

    fn push(&mut self, state: State) -> Result<usize, String> {
        if self.states.len() == MAX_STATES {
            return Err(format!("written out, its counts are over the limit of {MAX_STATES}"));
        }
        self.states.push(state);
        Ok(self.states.len() - 1)
    }

    /// Gives the state that reads the node backwards, and then goes on to `next`.
    fn add(&mut self, node: &Node, next: usize) -> Result<usize, String> {
        let state = match node {
            Node::Set(set) => State::Takes(set.clone(), next),
            Node::Start => State::AtStart(next),
            Node::End => State::AtEnd(next),
            Node::Ahead { is_negated, inner } => {
                State::Asks { part: self.add_part(inner)?, wanted: !is_negated, next }
            }
            Node::Sequence(parts) => {
                return parts.iter().try_fold(next, |next, part| self.add(part, next));
            }
            Node::Choice(choices) => {
                State::Forks(choices.iter().map(|it| self.add(it, next)).collect::<Result<_, _>>()?)
            }
            Node::Repeat { least, most, inner } => {
                let optional = match most {
                    Some(most) => (*least..*most).try_fold(next, |rest, _| {
                        let again = self.add(inner, rest)?;
                        self.push(State::Forks(vec![again, next]))
                    })?,
                    None => {
                        let fork = self.push(State::Forks(Vec::new()))?;
                        self.states[fork] = State::Forks(vec![self.add(inner, fork)?, next]);
                        fork
                    }
                };
                return (0..*least).try_fold(optional, |rest, _| self.add(inner, rest));
            }
        };
        self.push(state)
    }

    pub fn is_match(&self, text: &str) -> bool {
        let mut waiting = vec![Vec::new(); self.parts.len()];
        let (mut matches, mut seen_at) =
            (vec![false; self.parts.len()], vec![None; self.states.len()]);
        let (mut to_visit, before) = (Vec::new(), text.chars().rev().map(Some).chain([None]));
        for (place, before) in before.enumerate() {
            for (own, first) in self.parts.iter().enumerate() {
                // A match may end anywhere, so each place starts the part anew.
                to_visit.extend(waiting[own].drain(..).chain([*first]));
                matches[own] = false;
                while let Some(state) = to_visit.pop() {
                    if seen_at[state].replace(place) == Some(place) {
                        continue;
                    }
                    match &self.states[state] {
                        State::Takes(set, next) if before.is_some_and(|c| set.holds(c)) => {
                            waiting[own].push(*next)
                        }
                        State::AtStart(next) if before.is_none() => to_visit.push(*next),
                        State::AtEnd(next) if place == 0 => to_visit.push(*next),
                        State::Asks { part, wanted, next } if matches[*part] == *wanted => {
                            to_visit.push(*next)
                        }
                        State::Forks(all) => to_visit.extend(all),
                        State::Matches => matches[own] = true,
                        _ => {}
                    }
                }
            }
            if matches.last() == Some(&true) {
                return true;
            }
        }
        false
    }
}
