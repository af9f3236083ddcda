use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::lift::{Lift, Rooted};
use dcc_manifest::model::Manifest;
use serde_json::Value;

use crate::{Error, ErrorCode};

/// An annotated function's schemas, before they are checked.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub key: &'static str,
    pub keys: Value,
    pub params: Rooted,
    pub result: Rooted,
}

impl Draft {
    pub fn namespace(&self) -> &'static str {
        self.key.split_once('.').map_or(self.key, |(namespace, _)| namespace)
    }

    pub fn add_to(&self, manifest: &mut Lift) {
        manifest.operation(
            self.key.rsplit('.').next().unwrap_or_default(),
            self.keys.clone(),
            &self.params,
            &self.result,
        );
    }

    /// The rules that only the types' schemas can break.
    pub fn check(&self) -> Result<dcc_manifest::model::Operation, Error> {
        let (mut lift, mut out) = (Lift::default(), Diagnostics::default());
        self.add_to(&mut lift);
        let manifest =
            Manifest::from_json(self.key, &lift.into_manifest(self.namespace()), &mut out);
        manifest.and_then(|mut manifest| manifest.operations.pop()).ok_or_else(|| {
            let faults: Vec<_> =
                out.into_sorted().iter().map(|fault| fault.without_place()).collect();
            Error::new(
                ErrorCode::Internal,
                format_args!("{} cannot be declared: {}", self.key, faults.join("; ")),
            )
        })
    }
}
