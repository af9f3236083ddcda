//! The providers that need more than dcc-ops has: `knowledge` and `creator`.

pub mod creator;
mod knowledge;

use std::path::Path;

use dcc_ops::catalog::Host;
use dcc_ops::provider::{self, Provider};

/// `root` is the folder of the project, if there is one.
pub fn of(host: &Host, root: Option<&Path>) -> Box<dyn Provider> {
    let ours: [Box<dyn Provider>; 2] =
        [Box::new(knowledge::Knowledge(root.map(Into::into))), Box::new(creator::Creator)];
    ours.into_iter().find(|each| each.host() == host).unwrap_or_else(|| provider::of(host))
}
