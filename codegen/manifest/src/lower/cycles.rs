//! Types that contain themselves.
//!
//! A record may hold itself in a list, a map, a union or an optional field.
//! Any other cycle has no finite value, or no name in Rust.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Definition, Definitions, Form, Presence, Type};

/// How many named types may stand one inside the next.
pub(super) const MAX_HEIGHT: usize = 32;

/// Reports what is wrong, and empties each definition at fault so that later checks end.
pub(super) fn check(definitions: &mut Definitions, out: &mut Diagnostics) {
    let mut walk = Walk { definitions, heights: HashMap::new(), faults: Vec::new() };
    for name in definitions.keys() {
        walk.height(name, 0);
    }
    for (name, diagnostic) in walk.faults {
        out.push(diagnostic);
        definitions[&name].form = Form::Alias(Type::Json);
    }
}

struct Walk<'a> {
    definitions: &'a Definitions,
    /// `None` while the type is being walked.
    heights: HashMap<&'a str, Option<usize>>,
    faults: Vec<(String, Diagnostic)>,
}

impl<'a> Walk<'a> {
    fn height(&mut self, name: &'a str, depth: usize) -> usize {
        let Some(definition) = self.definitions.get(name) else { return 0 };
        match self.heights.get(name) {
            Some(Some(height)) => return *height,
            Some(None) => {
                let fix = "a type may hold itself only in a record's list, map, `one_of` or optional field";
                return self.fault(
                    name,
                    "recursive-type",
                    format!("`{name}` contains itself"),
                    fix,
                );
            }
            None => {}
        }
        self.heights.insert(name, None);
        let below = if depth < MAX_HEIGHT {
            self.held_by(definition).map(|part| self.height(part, depth + 1)).max()
        } else {
            Some(MAX_HEIGHT)
        };
        let mut height = below.unwrap_or(0) + 1;
        if height > MAX_HEIGHT {
            height = self.fault(
                name,
                "limit",
                format!("types nest over the limit of {MAX_HEIGHT} levels"),
                "flatten them",
            );
        } else if self.is_union(name) && definition.held_directly().any(|part| self.is_union(part))
        {
            height = self.fault(
                name,
                "invalid-constraint",
                "a `one_of` holds another".into(),
                "list all the forms in one",
            );
        }
        self.heights.insert(name, Some(height));
        height
    }

    /// The definitions that it cannot do without. A union offers a way out, as a list does.
    fn held_by(&self, definition: &'a Definition) -> std::vec::IntoIter<&'a str> {
        let held: Vec<_> = match &definition.form {
            Form::Record { fields, .. } => {
                let required = fields.iter().filter(|field| {
                    field.presence == Presence::Required && matches!(field.shape.ty, Type::Named(_))
                });
                required
                    .filter_map(|field| field.shape.ty.leads_to())
                    .filter(|name| !self.is_union(name))
                    .collect()
            }
            _ => definition.parts().into_iter().filter_map(Type::leads_to).collect(),
        };
        held.into_iter()
    }

    fn is_union(&self, mut name: &'a str) -> bool {
        for _ in 0..MAX_HEIGHT {
            match self.definitions.get(name).map(|definition| &definition.form) {
                Some(Form::Alias(Type::Named(target))) => name = target,
                form => return matches!(form, Some(Form::Union(_))),
            }
        }
        false
    }

    fn fault(&mut self, name: &str, rule: &'static str, message: String, fix: &str) -> usize {
        self.faults.push((
            name.into(),
            Diagnostic::error(rule, message).at(&self.definitions[name].span, fix),
        ));
        0
    }
}
