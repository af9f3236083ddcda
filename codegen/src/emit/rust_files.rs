//! The Rust modules as files.

use dcc_manifest::model::{Manifest, Origin};
use dcc_manifest::paths;
use quote::quote;

use super::Output;
use crate::rust;

pub(super) fn emit(manifests: &[Manifest], out: &mut Output) {
    let mut modules = Vec::new();
    for manifest in manifests.iter().filter(|manifest| !matches!(manifest.origin, Origin::Crate)) {
        // One item at a time, because the printer leaves no blank line between items.
        let items: Vec<_> = rust::items(manifest).into_iter().map(print).collect();
        // rustfmt breaks long lines at other places, and its changes would read as edits by hand.
        let text = format!("#![cfg_attr(rustfmt, rustfmt::skip)]\n\n{}", items.join("\n"));
        out.generated(
            paths::join(&out.config.paths.generated, &format!("rust/{}.rs", manifest.module())),
            &manifest.source,
            &text,
        );
        let header = rust::module_header(manifest);
        modules.push((manifest.module(), print(quote!(#header;))));
    }
    if !modules.is_empty() {
        modules.sort();
        out.shared(
            "rust/mod.rs",
            &modules.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n"),
        );
    }
}

fn print(tokens: proc_macro2::TokenStream) -> String {
    prettyplease::unparse(&syn::parse2(tokens).expect("the emitter writes whole items"))
}
