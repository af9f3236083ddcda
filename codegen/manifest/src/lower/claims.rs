//! Names that only one declaration may have.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Span;

pub(super) struct Claims {
    what: &'static str,
    taken: HashMap<String, Span>,
}

impl Claims {
    pub fn new(what: &'static str) -> Self {
        Self { what, taken: HashMap::new() }
    }

    /// Whether the name was free. If not, both places are reported.
    pub fn claim(&mut self, name: String, span: &Span, out: &mut Diagnostics) -> bool {
        match self.taken.entry(name) {
            Entry::Vacant(free) => drop(free.insert(span.clone())),
            Entry::Occupied(first) => {
                let message =
                    format!("two declarations map to the {} `{}`", self.what, first.key());
                out.push(
                    Diagnostic::error("name-collision", message)
                        .at(span, "rename this, or the other")
                        .at(first.get(), "the other"),
                );
                return false;
            }
        }
        true
    }
}
