//! What stands beside an annotated function.
//!
//! A braced struct with the function's name lives in the type namespace. It lets
//! `operations![name]` find the declaration wherever the function is imported.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use serde_json::Value;
use syn::spanned::Spanned;
use syn::{Error, FnArg, ItemFn, Type};

use crate::ast::{Argument, Key, Operation, Param, spelled};
use crate::attr::literal;

pub fn without_our_attributes(mut function: ItemFn) -> ItemFn {
    for argument in &mut function.sig.inputs {
        if let FnArg::Typed(argument) = argument {
            argument.attrs.retain(|attribute| {
                !attribute.path().is_ident("doc") && !attribute.path().is_ident("param")
            });
        }
    }
    function
}

/// The error, and enough for the rest of the program to compile without more of them.
pub fn fallback(function: &ItemFn, error: &Error) -> TokenStream {
    let is_method = function.sig.receiver().is_some();
    let (error, marker) = (
        error.to_compile_error(),
        (!is_method).then(|| marker(function, quote!(::core::unreachable!()))),
    );
    quote!(#error #marker)
}

fn marker(function: &ItemFn, body: TokenStream) -> TokenStream {
    let (visibility, name) = (&function.vis, &function.sig.ident);
    quote! {
        #[doc(hidden)]
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #name {}

        impl dcc_ops::__private::Annotated for #name {
            #[allow(deprecated, unused_imports, clippy::let_unit_value, clippy::useless_conversion)]
            fn operation() -> dcc_ops::Operation { #body }
        }
    }
}

pub fn registration(operation: &Operation) -> TokenStream {
    let [declaration, params, context] =
        ["declaration", "params", "context"].map(|name| Ident::new(name, Span::mixed_site()));
    let signature = &operation.function.sig;
    let (key, keys) = (operation.key.value.as_str(), json(&operation.keys).to_string());
    let declared = operation.params().map(|param| declare(param, &declaration));
    let arguments = operation.arguments.iter().map(|argument| match argument {
        Argument::Context => quote!(#context),
        Argument::Param(param) => {
            let (name, ty) = (&param.name, owned(param.ty));
            let borrow = matches!(param.ty, Type::Reference(_)).then(|| quote!(&));
            quote!(#borrow #params.take::<#ty>(#name)?)
        }
    });
    let name = &signature.ident;
    let mut call = quote!(#name(#(#arguments),*));
    if signature.asyncness.is_some() {
        call = quote!(dcc_ops::__private::block_on(#call));
    }
    let outcome = quote!({
        use dcc_ops::__private::{IsPlain as _, IsResult as _};
        let returned = #call;
        (&returned).dcc_kind().outcome(returned)
    });
    let handle = quote_spanned!(signature.output.span()=> handled_by);
    marker(
        operation.function,
        quote! {
            let mut #declaration = dcc_ops::__private::Declaration::new(#key, #keys);
            #(#declared)*
            #declaration.#handle(|#params, #context| #outcome)
        },
    )
}

fn json(keys: &[Key]) -> Value {
    keys.iter().map(|key| (&key.name, key.value.clone())).collect()
}

fn owned(ty: &Type) -> TokenStream {
    match ty {
        Type::Reference(reference) => {
            let borrowed = &reference.elem;
            quote!(<#borrowed as ::std::borrow::ToOwned>::Owned)
        }
        _ => quote!(#ty),
    }
}

fn declare(param: &Param, declaration: &Ident) -> TokenStream {
    let (name, ty, spelling) = (&param.name, owned(param.ty), spelled(param.ty));
    let mut keys = json(&param.keys);
    let converted = |default: &syn::Expr| quote_spanned!(default.span()=> ::core::convert::Into::into(#default));
    // A literal of a plain type has been checked. Any other default is the compiler's to check.
    let default = param.default.as_ref().and_then(|default| match literal(default) {
        Some(value) if !spelling.contains("json") && spelling != "integer" => {
            keys["default"] = value;
            None
        }
        Some(Value::String(_) | Value::Array(_)) => Some(converted(default)),
        None if matches!(spelling.as_str(), "string" | "path") => Some(converted(default)),
        _ => Some(quote!(#default)),
    });
    let default = default.map(
        |default| quote!({ let default: #ty = #default; #declaration.default_of(#name, default); }),
    );
    let keys = keys.to_string();
    quote!(#declaration.param::<#ty>(#name, #keys); #default)
}
