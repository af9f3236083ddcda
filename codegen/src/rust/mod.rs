//! A manifest as Rust: types, a handler trait for each skill, and their registration.
//!
//! The generated files and `include_operations!` both come from here.

mod types;

use std::collections::HashSet;

use dcc_contract::reachable;
use dcc_manifest::model::{Manifest, Operation, Skill};
use dcc_manifest::names;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use serde_json::{Value, json};

use crate::markdown;

/// The whole module, as the macro expands to it.
pub fn module(manifest: &Manifest) -> TokenStream {
    let (header, items) = (module_header(manifest), items(manifest));
    quote!(#header { #(#items)* })
}

pub(crate) fn module_header(manifest: &Manifest) -> TokenStream {
    let (doc, name) = (doc(Some(&manifest.description)), ident(&manifest.module()));
    // A program uses only some of the items. The other lints judge what the manifest chose.
    quote! {
        #doc
        #[allow(dead_code)]
        #[allow(clippy::approx_constant, clippy::too_many_arguments, clippy::type_complexity)]
        #[allow(clippy::enum_variant_names, clippy::large_enum_variant)]
        #[allow(clippy::new_ret_no_self, clippy::wrong_self_convention)]
        #[allow(clippy::disallowed_names, clippy::upper_case_acronyms)]
        pub mod #name
    }
}

pub fn items(manifest: &Manifest) -> Vec<TokenStream> {
    let mut items = vec![quote!(
        use dcc_ops::__private::serde;
    )];
    for (name, definition) in manifest.used_by(&manifest.operations) {
        items.extend(types::definition(name, definition, manifest));
    }
    for skill in manifest.skills() {
        items.extend([handler_trait(&skill), registration(&skill)]);
        items.extend(skill.host.is_application().then(|| through_bridge(&skill)));
    }
    items.push(contracts(manifest));
    items
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

fn doc(text: Option<&str>) -> TokenStream {
    let text = text.map(markdown::block).unwrap_or_default();
    let lines = text.lines().map(|line| {
        if line.is_empty() { String::new() } else { format!(" {}", line.replace('\t', "    ")) }
    });
    quote!(#(#[doc = #lines])*)
}

fn handler_trait(skill: &Skill) -> TokenStream {
    let name = ident(&skill.rust_trait());
    let doc = doc(Some(&format!(
        "The operations of `{}`. One that is left out answers `not_implemented`.",
        skill.name
    )));
    let methods = skill.operations.iter().map(|operation| {
        let (key, doc) =
            (&operation.contract.key, self::doc(Some(&operation.contract.full_description())));
        let signature = signature(operation);
        quote! {
            #doc
            #signature {
                let _ = (params, context);
                Err(dcc_ops::Error::not_implemented(#key))
            }
        }
    });
    quote! {
        #doc
        pub trait #name: Send + Sync + 'static { #(#methods)* }
    }
}

fn through_bridge(skill: &Skill) -> TokenStream {
    let (name, host) = (ident(&skill.rust_trait()), &*skill.host.id);
    let methods = skill.operations.iter().map(|operation| {
        let (signature, key, hash) = (signature(operation), &operation.contract.key, operation.contract.hash());
        quote!(#signature { dcc_ops::__private::forward(self, #host, #key, #hash, &params, context) })
    });
    quote!(impl #name for dcc_ops::Bridge { #(#methods)* })
}

fn signature(operation: &Operation) -> TokenStream {
    let (method, params, result) = (
        ident(&names::rust_name(&operation.name)),
        ident(&operation.params),
        types::of(&operation.result),
    );
    quote!(fn #method(&self, params: #params, context: &dcc_ops::Context) -> Result<#result, dcc_ops::Error>)
}

fn registration(skill: &Skill) -> TokenStream {
    let (name, host) = (ident(&skill.rust_trait()), &*skill.host.id);
    let function = format_ident!("{}_operations", skill.host.identifier());
    let doc = doc(Some(&format!("The operations of `{}`, for a `dcc_ops::Registry`.", skill.name)));
    let bindings = skill.operations.iter().map(|operation| {
        let (key, method) = (&operation.contract.key, ident(&names::rust_name(&operation.name)));
        quote!(skill.bind(#key, #name::#method))
    });
    quote! {
        #doc
        pub fn #function(handler: impl #name) -> Vec<dcc_ops::Operation> {
            let skill = dcc_ops::__private::Skill::new(CONTRACTS, #host, handler);
            Vec::from([#(#bindings),*])
        }
    }
}

/// One line for each type and operation, so that a change shows as a small diff.
fn contracts(manifest: &Manifest) -> TokenStream {
    let contracts = manifest.operations.iter().map(|operation| &operation.contract);
    let used = reachable(
        contracts.clone().flat_map(|contract| [&contract.params, &contract.result]),
        &manifest.types,
    );
    let lines = |lines: Vec<String>| {
        lines.iter().map(|line| format!("\n    {line}")).collect::<Vec<_>>().join(",")
    };
    let types = lines(
        used.into_iter()
            .map(|name| format!("{}: {}", Value::from(name), manifest.types[name]))
            .collect(),
    );
    let keys: HashSet<_> = contracts.map(|contract| &contract.key).collect();
    let differs_by_host = keys.len() < manifest.operations.len();
    let entry = |operation: &Operation| {
        let mut entry = json!(operation.contract);
        if differs_by_host {
            entry["hosts"] = operation.hosts.iter().map(|host| &*host.id).collect();
        }
        entry.to_string()
    };
    let operations = lines(manifest.operations.iter().map(entry).collect());
    let text = raw_string(&format!(
        "{{\n  \"types\": {{{types}\n  }},\n  \"operations\": [{operations}\n  ]\n}}"
    ));
    quote!(const CONTRACTS: &str = #text;)
}

/// A literal that holds this JSON.
fn raw_string(json: &str) -> TokenStream {
    let escape = |c: char| match c {
        // The compiler refuses characters that reorder the text around them.
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            format!("\\u{:04x}", c as u32)
        }
        _ => c.into(),
    };
    let json: String = json.chars().map(escape).collect::<String>().replace("\"#", "\"\\u0023");
    format!("r#\"{json}\"#").parse().expect("nothing in the text ends the literal")
}
