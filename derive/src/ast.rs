//! An annotated function, taken apart.

use heck::ToLowerCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use serde_json::Value;
use syn::ext::IdentExt;
use syn::{Error, Expr, FnArg, GenericArgument, ItemFn, Pat, PatType, PathArguments, Result, Type};

use crate::attr::{self, Setting};

const OPTIONS: [&str; 9] = [
    "key",
    "effect",
    "host",
    "idempotent",
    "destructive",
    "timeout_secs",
    "execution",
    "tool_name",
    "deprecated",
];

pub struct Operation<'a> {
    pub function: &'a ItemFn,
    pub key: Key,
    /// Its keys as a manifest has them, but for `params` and `returns`.
    pub keys: Vec<Key>,
    pub arguments: Vec<Argument<'a>>,
}

/// A manifest's key, and the tokens to blame for its value.
pub struct Key {
    pub name: String,
    pub value: Value,
    pub tokens: TokenStream,
}

pub enum Argument<'a> {
    Context,
    Param(Box<Param<'a>>),
}

pub struct Param<'a> {
    pub name: String,
    pub name_tokens: TokenStream,
    pub ty: &'a Type,
    /// Its description and constraints.
    pub keys: Vec<Key>,
    pub default: Option<Expr>,
}

impl Key {
    fn of(name: String, setting: &Setting) -> Result<Self> {
        Ok(Self { name, value: setting.json()?, tokens: setting.tokens() })
    }

    fn description(attributes: &[syn::Attribute]) -> Option<Self> {
        let tokens =
            attributes.iter().find(|attribute| attribute.path().is_ident("doc")).to_token_stream();
        Some(Self {
            name: "description".into(),
            value: attr::description(attributes)?.into(),
            tokens,
        })
    }
}

impl<'a> Operation<'a> {
    pub fn read(arguments: TokenStream, function: &'a ItemFn) -> Result<Self> {
        let settings = Setting::list(arguments)?;
        if let Some(unknown) =
            settings.iter().find(|setting| !OPTIONS.iter().any(|option| setting.name == option))
        {
            let hint = dcc_contract::hint::suggest(&unknown.name.to_string(), OPTIONS);
            return Err(Error::new_spanned(
                &unknown.name,
                format!("an operation has no option `{}`; {hint}", unknown.name),
            ));
        }
        let required = |name: &str, fix: &str| {
            let found = settings.iter().find(|setting| setting.name == name);
            found.ok_or_else(|| {
                Error::new(Span::call_site(), format!("an operation needs `{name}`; {fix}"))
            })
        };
        let key = required("key", "add one such as `key = \"audit.file_size\"`")?;
        key.text()?;
        required("effect", "add `effect = \"read\"`, or scene, file, external or raw")?;

        let signature = &function.sig;
        let missing_doc = || {
            Error::new_spanned(
                &signature.ident,
                "an operation needs a doc comment; agents choose by it",
            )
        };
        let mut keys = vec![Key::description(&function.attrs).ok_or_else(missing_doc)?];
        for setting in settings.iter().filter(|setting| setting.name != "key") {
            keys.push(Key::of(
                if setting.name == "host" { "hosts".into() } else { setting.name.to_string() },
                setting,
            )?);
        }
        if let Some(generic) = signature.generics.params.first() {
            return Err(Error::new_spanned(generic, "an operation cannot be generic"));
        }
        let arguments = signature.inputs.iter().map(Argument::read).collect::<Result<_>>()?;
        Ok(Self { function, key: Key::of("key".into(), key)?, keys, arguments })
    }

    pub fn params(&self) -> impl Iterator<Item = &Param<'a>> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Param(param) => Some(&**param),
            Argument::Context => None,
        })
    }
}

impl<'a> Argument<'a> {
    fn read(argument: &'a FnArg) -> Result<Self> {
        let FnArg::Typed(PatType { attrs, pat, ty, .. }) = argument else {
            return Err(Error::new_spanned(
                argument,
                "an operation is a free function; for state, implement a generated handler trait",
            ));
        };
        match &**ty {
            Type::Reference(reference) if reference.mutability.is_some() => {
                return Err(Error::new_spanned(ty, "a parameter cannot be `&mut`"));
            }
            Type::Reference(_) if head(ty).0 == "Context" => return Ok(Self::Context),
            Type::ImplTrait(_) => {
                return Err(Error::new_spanned(ty, "a parameter needs a concrete type"));
            }
            _ => {}
        }
        let mut inside = std::iter::successors(head(ty).1, |inner| head(inner).1);
        if let Some(borrowed) = inside.find(|inner| matches!(inner, Type::Reference(_))) {
            return Err(Error::new_spanned(
                borrowed,
                "only a whole parameter can be borrowed; use the owned type here",
            ));
        }
        let Pat::Ident(binding) = &**pat else {
            return Err(Error::new_spanned(pat, "a parameter needs a plain name"));
        };
        let mut param = Param {
            name: binding.ident.unraw().to_string().trim_start_matches('_').into(),
            name_tokens: binding.ident.to_token_stream(),
            ty,
            keys: Key::description(attrs).into_iter().collect(),
            default: None,
        };
        for attribute in attrs.iter().filter(|attribute| attribute.path().is_ident("param")) {
            for setting in Setting::list(attribute.meta.require_list()?.tokens.clone())? {
                match setting.name.unraw().to_string().as_str() {
                    "default" => param.default = Some(setting.value),
                    "rename" => {
                        (param.name, param.name_tokens) = (setting.text()?, setting.tokens())
                    }
                    other => {
                        let keyword = other.to_lower_camel_case();
                        if !dcc_manifest::syntax::keywords::constraint_names()
                            .any(|known| known == keyword)
                        {
                            let hint = dcc_contract::hint::suggest(
                                other,
                                dcc_manifest::syntax::keywords::constraint_names()
                                    .chain(["default", "rename"]),
                            );
                            return Err(Error::new_spanned(
                                &setting.name,
                                format!("a parameter has no option `{other}`; {hint}"),
                            ));
                        }
                        param.keys.push(Key::of(keyword, &setting)?);
                    }
                }
            }
        }
        Ok(Self::Param(Box::new(param)))
    }
}

/// A type's own name as it is written, and the last type inside it: `Vec` and `u8` for `&Vec<u8>`.
pub fn head(ty: &Type) -> (String, Option<&Type>) {
    match ty {
        Type::Reference(inner) => head(&inner.elem),
        Type::Group(inner) => head(&inner.elem),
        Type::Slice(inner) => ("Vec".into(), Some(&inner.elem)),
        Type::Array(inner) => ("Vec".into(), Some(&inner.elem)),
        Type::Path(path) => path.path.segments.last().map_or_else(Default::default, |last| {
            let arguments = match &last.arguments {
                PathArguments::AngleBracketed(brackets) => Vec::from_iter(&brackets.args),
                _ => Vec::new(),
            };
            let inner = if last.ident == "Result" { arguments.first() } else { arguments.last() };
            (
                last.ident.to_string(),
                if let Some(GenericArgument::Type(inner)) = inner { Some(inner) } else { None },
            )
        }),
        _ => Default::default(),
    }
}

/// The manifest's name for a type, as far as its spelling tells. Its schema has the last word.
pub fn spelled(ty: &Type) -> String {
    let (name, inner) = head(ty);
    let inner = || inner.map_or("json".into(), spelled);
    match name.as_str() {
        "Option" | "Box" => inner(),
        "Vec" | "VecDeque" | "BTreeSet" | "HashSet" => format!("list<{}>", inner()),
        "BTreeMap" | "HashMap" => format!("map<{}>", inner()),
        "String" | "str" => "string".into(),
        "PathBuf" => "path".into(),
        // By value, it is some other `Path`.
        "Path" if matches!(ty, Type::Reference(_)) => "path".into(),
        "bool" => "boolean".into(),
        "f32" | "f64" => "number".into(),
        "i8" | "i16" | "i32" | "i64" | "isize" | "u8" | "u16" | "u32" | "u64" | "usize" => {
            "integer".into()
        }
        _ => "json".into(),
    }
}
