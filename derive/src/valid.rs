//! The manifest's own rules, applied at compile time.
//!
//! The operation is restated as a manifest one key at a time, so the first key that makes it
//! invalid is the one at fault.

use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::Manifest;
use dcc_manifest::names;
use quote::ToTokens;
use serde_json::{Value, json};
use syn::{Error, Result, ReturnType};

use crate::ast::{Operation, Param, head, spelled};
use crate::attr::literal;

pub fn check(operation: &Operation) -> Result<()> {
    let key = operation.key.value.as_str().unwrap_or_default();
    let Some((namespace, name)) = key
        .split_once('.')
        .filter(|(namespace, name)| names::is_snake(namespace) && names::is_snake(name))
    else {
        let message = "a key is two lower-case names with a dot between, such as `audit.file_size`";
        return Err(Error::new_spanned(&operation.key.tokens, message));
    };
    let accept = |keys: &Value, tokens: &dyn ToTokens| {
        let manifest = json!({"name": namespace, "description": key, "hosts": ["rust"], "operations": {name: keys}});
        let mut out = Diagnostics::default();
        Manifest::from_json("", &manifest, &mut out);
        out.into_sorted()
            .first()
            .map_or(Ok(()), |fault| Err(Error::new_spanned(tokens, fault.without_place())))
    };

    // A short tool name stands in until the real one is known, since it may be what makes it fit.
    let mut keys = json!({"description": key, "effect": "scene", "tool_name": "x"});
    for each in &operation.keys {
        keys[&each.name] = each.value.clone();
        accept(&keys, &each.tokens)?;
    }
    if !operation.keys.iter().any(|each| each.name == "tool_name") {
        keys["tool_name"] = Value::Null;
        accept(&keys, &operation.key.tokens)?;
    }
    for param in operation.params() {
        if keys["params"].get(&param.name).is_some() {
            return Err(Error::new_spanned(
                &param.name_tokens,
                format!("two parameters are called `{}`", param.name),
            ));
        }
        keys["params"][&param.name] = json!({"type": spelled(param.ty)});
        accept(&keys, &param.name_tokens)?;
        for each in &param.keys {
            keys["params"][&param.name][&each.name] = each.value.clone();
            accept(&keys, &each.tokens)?;
        }
        if let Some(default) = &param.default {
            check_default(param, default)?;
            keys["params"][&param.name]["default"] = literal(default).unwrap_or_default();
            accept(&keys, default)?;
        }
    }
    check_result(&operation.function.sig.output)
}

fn check_default(param: &Param, default: &syn::Expr) -> Result<()> {
    let message = if head(param.ty).0 == "Option" {
        "a parameter with a default is never absent, so its type cannot be an `Option`"
    } else if matches!(spelled(param.ty).as_str(), "string" | "path")
        && literal(default).is_some_and(|value| !value.is_string())
    {
        "the default must be a string"
    } else {
        return Ok(());
    };
    Err(Error::new_spanned(default, message))
}

fn check_result(output: &ReturnType) -> Result<()> {
    let ReturnType::Type(_, ty) = output else { return Ok(()) };
    let value = match head(ty) {
        (name, Some(inner)) if name == "Result" => inner,
        _ => ty,
    };
    let spelling = spelled(value);
    if head(value).0 != "Option" && (spelling == "json" || spelling.starts_with("map<")) {
        return Ok(());
    }
    Err(Error::new_spanned(
        value,
        "a result has to be an object; return a struct that has this as a field",
    ))
}
