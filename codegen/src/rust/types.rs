//! The model's types in Rust.

use std::collections::HashSet;

use dcc_contract::{Conform, Paths, without_prose};
use dcc_manifest::lower::schemas;
use dcc_manifest::model::{Definition, Field, Form, Manifest, Presence, Shape, Type};
use dcc_manifest::names;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use serde_json::Value;

use super::{doc, ident, raw_string};

pub(super) fn of(ty: &Type) -> TokenStream {
    match ty {
        Type::String => quote!(String),
        Type::Integer => quote!(i64),
        Type::Number => quote!(f64),
        Type::Boolean => quote!(bool),
        Type::Path => quote!(std::path::PathBuf),
        Type::Vector(length, _) => {
            let length = Literal::usize_unsuffixed(*length);
            quote!([f64; #length])
        }
        Type::Color => quote!(Vec<f64>),
        Type::Json => quote!(dcc_ops::Value),
        Type::SceneStats => quote!(dcc_ops::SceneStats),
        Type::List(each) => {
            let each = of_shape(each, false);
            quote!(Vec<#each>)
        }
        Type::Map(each) => {
            let each = of_shape(each, false);
            quote!(std::collections::BTreeMap<String, #each>)
        }
        Type::Named(name) => quote::ToTokens::into_token_stream(ident(name)),
    }
}

fn of_shape(shape: &Shape, may_be_absent: bool) -> TokenStream {
    let ty = of(&shape.ty);
    if shape.nullable || may_be_absent { quote!(Option<#ty>) } else { ty }
}

fn of_field(field: &Field, owner: &str, manifest: &Manifest) -> TokenStream {
    let may_be_absent = field.presence == Presence::Optional;
    match &field.shape.ty {
        Type::Named(name) if holds(name, owner, manifest) => {
            let name = ident(name);
            if may_be_absent || field.shape.nullable {
                quote!(Option<Box<#name>>)
            } else {
                quote!(Box<#name>)
            }
        }
        _ => of_shape(&field.shape, may_be_absent),
    }
}

/// Whether a value of one type has the other inside it, and not on the heap.
fn holds(outer: &str, inner: &str, manifest: &Manifest) -> bool {
    let (mut pending, mut seen) = (vec![outer], HashSet::new());
    while let Some(name) = pending.pop().filter(|_| !seen.contains(inner)) {
        if seen.insert(name) {
            pending.extend(manifest.definitions[name].held_directly());
        }
    }
    seen.contains(inner)
}

pub(super) fn definition(
    name: &str,
    definition: &Definition,
    manifest: &Manifest,
) -> Vec<TokenStream> {
    let (doc, name) = (doc(definition.description.as_deref()), ident(name));
    let derive = |more: TokenStream| {
        quote! {
            #doc
            #[derive(Clone, Debug, PartialEq, #more serde::Serialize, serde::Deserialize)]
            #[serde(crate = "self::serde")]
            #[non_exhaustive]
        }
    };
    match &definition.form {
        Form::Alias(ty) => {
            let ty = of(ty);
            vec![quote!(#doc pub type #name = #ty;)]
        }
        Form::Enum(words) => {
            let (derive, variants) = (derive(quote!(Copy, Eq, Hash,)), word_variants(words));
            vec![quote!(#derive pub enum #name { #(#[serde(rename = #words)] #variants,)* })]
        }
        Form::Union(forms) => {
            let variants = distinct(forms.iter().map(|form| form_variant(&form.ty)));
            let docs = forms.iter().map(|form| self::doc(form.description.as_deref()));
            let types = forms.iter().map(|form| of_shape(form, false));
            vec![
                quote! {
                    #doc
                    #[derive(Clone, Debug, PartialEq, serde::Serialize)]
                    #[serde(crate = "self::serde")]
                    #[non_exhaustive]
                    #[serde(untagged)]
                    pub enum #name { #(#docs #variants(#types),)* }
                },
                read_union(&name, forms, &variants, manifest),
            ]
        }
        Form::Record { fields, open } => record(&name, derive(quote!()), fields, *open, manifest),
    }
}

/// serde would take the first variant of the right shape, and forms may differ only in constraints.
fn read_union(
    name: &Ident,
    forms: &[Shape],
    variants: &[Ident],
    manifest: &Manifest,
) -> TokenStream {
    let schemas: Value = forms
        .iter()
        .map(|form| without_prose(&schemas::of_shape(form, &manifest.definitions)))
        .collect();
    let (schemas, places) =
        (raw_string(&schemas.to_string()), (0..forms.len()).map(Literal::usize_unsuffixed));
    quote! {
        impl<'de> serde::Deserialize<'de> for #name {
            fn deserialize<__D: serde::Deserializer<'de>>(input: __D) -> Result<Self, __D::Error> {
                static FORMS: dcc_ops::__private::Forms = dcc_ops::__private::Forms::new(CONTRACTS, #schemas);
                let read = match FORMS.first_to_fit(input)? {
                    #((#places, value) => serde::Deserialize::deserialize(value).map(Self::#variants),)*
                    _ => unreachable!(),
                };
                read.map_err(serde::de::Error::custom)
            }
        }
    }
}

fn record(
    name: &Ident,
    derive: TokenStream,
    fields: &[Field],
    open: bool,
    manifest: &Manifest,
) -> Vec<TokenStream> {
    let (mut members, mut arguments, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for field in fields {
        let (wire, member) = (&field.name, ident(&names::rust_name(&field.name)));
        let (doc, ty) =
            (doc(field.shape.description.as_deref()), of_field(field, &name.to_string(), manifest));
        let rename = (member != wire).then(|| quote!(#[serde(rename = #wire)]));
        let skip = (field.presence == Presence::Optional)
            .then(|| quote!(#[serde(skip_serializing_if = "Option::is_none")]));
        members.push(quote!(#doc #rename #skip pub #member: #ty));
        values.push(match &field.presence {
            Presence::Optional => quote!(#member: None),
            Presence::Default(default) => {
                let default = default_value(default, &field.shape, manifest);
                quote!(#member: #default)
            }
            Presence::Required
                if matches!(field.shape.ty, Type::String | Type::Path) && !field.shape.nullable =>
            {
                arguments.push(quote!(#member: impl Into<#ty>));
                quote!(#member: #member.into())
            }
            Presence::Required => {
                arguments.push(quote!(#member: #ty));
                quote!(#member)
            }
        });
    }
    if open {
        let taken = fields.iter().map(|field| names::rust_name(&field.name));
        let others = distinct(taken.chain(["others".into()])).pop();
        members.push(quote! {
            /// The fields that are not declared.
            #[serde(flatten)]
            pub #others: std::collections::BTreeMap<String, dcc_ops::Value>
        });
        values.push(quote!(#others: Default::default()));
    }
    let closed = (!open).then(|| quote!(#[serde(deny_unknown_fields)]));
    let mut items = vec![
        quote!(#derive #closed pub struct #name { #(#members,)* }),
        quote! {
            impl #name {
                /// Takes the required fields. The others have their defaults.
                pub fn new(#(#arguments),*) -> Self {
                    Self { #(#values,)* }
                }
            }
        },
    ];
    items.extend(
        arguments
            .is_empty()
            .then(|| quote!(impl Default for #name { fn default() -> Self { Self::new() } })),
    );
    items
}

fn default_value(default: &Value, shape: &Shape, manifest: &Manifest) -> TokenStream {
    let plain = match (&shape.ty, default) {
        (_, Value::Null) => return quote!(None),
        (Type::String | Type::Path, Value::String(text)) => Some(quote!(#text.into())),
        (Type::Boolean, Value::Bool(flag)) => Some(quote!(#flag)),
        (Type::Integer, _) => {
            default.as_i64().map(Literal::i64_unsuffixed).map(|number| quote!(#number))
        }
        (Type::Number, _) => {
            default.as_f64().map(Literal::f64_unsuffixed).map(|number| quote!(#number))
        }
        (Type::Vector(..), Value::Array(parts)) => {
            let parts = parts.iter().filter_map(Value::as_f64).map(Literal::f64_unsuffixed);
            Some(quote!([#(#parts),*]))
        }
        (Type::Named(name), Value::String(word)) => match &manifest.definitions[name].form {
            Form::Enum(words) => {
                words.iter().zip(word_variants(words)).find(|(each, _)| *each == word).map(
                    |(_, variant)| {
                        let name = ident(name);
                        quote!(#name::#variant)
                    },
                )
            }
            _ => None,
        },
        _ => None,
    };
    let value = plain.unwrap_or_else(|| {
        // With the defaults of any records inside it.
        let schema = schemas::of_shape(shape, &manifest.definitions);
        let whole = Conform::new(&manifest.types, Paths::Keep)
            .check(&schema, default)
            .unwrap_or_else(|_| default.clone());
        let json = raw_string(&whole.to_string());
        quote!(dcc_ops::__private::parse(#json))
    });
    if shape.nullable { quote!(Some(#value)) } else { value }
}

fn word_variants(words: &[String]) -> Vec<Ident> {
    distinct(words.iter().map(|word| {
        let sign = match word.chars().next() {
            Some('-') => "Minus",
            Some('+') => "Plus",
            _ => "",
        };
        let name = sign.to_owned() + &names::pascal(&word.replace(|c: char| !c.is_ascii(), " "));
        if names::is_type(&name) && name != "Self" { name } else { format!("Value{name}") }
    }))
}

fn form_variant(ty: &Type) -> String {
    let name = match ty {
        Type::String => "String",
        Type::Integer => "Integer",
        Type::Number => "Number",
        Type::Boolean => "Boolean",
        Type::Path => "Path",
        Type::Vector(length, _) => return format!("Vec{length}"),
        Type::Color => "Color",
        Type::Json => "Json",
        Type::SceneStats => "SceneStats",
        Type::List(_) => "List",
        Type::Map(_) => "Map",
        Type::Named(name) => name,
    };
    name.into()
}

/// A name that comes again is numbered by its place, so that appending never renames.
fn distinct(names: impl Iterator<Item = String>) -> Vec<Ident> {
    let mut taken = HashSet::new();
    let unique = |(at, mut name): (usize, String)| {
        while !taken.insert(name.clone()) {
            name.push_str(&(at + 1).to_string());
        }
        ident(&name)
    };
    names.enumerate().map(unique).collect()
}
