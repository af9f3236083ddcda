//! `include_operations!`.

use std::path::{Path, PathBuf};

use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::Manifest;
use dcc_manifest::model::config::{Config, find_root};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result};

pub fn expand(literal: &LitStr) -> Result<TokenStream> {
    let fail = |message: String| Error::new_spanned(literal, message);
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let real = |path: &Path| {
        path.canonicalize().map_err(|error| {
            fail(format!(
                "cannot read {}, relative to the crate's folder: {error}",
                literal.value()
            ))
        })
    };
    let (file, package) = (real(&package.join(literal.value()))?, real(&package)?);

    let mut out = Diagnostics::default();
    let project = find_root(&file);
    let config =
        project.map_or_else(|| Some(Config::default()), |root| Config::read(root, &mut out));
    let root = project
        .or_else(|| package.ancestors().find(|folder| file.starts_with(folder)))
        .unwrap_or(&package);
    let path = file.strip_prefix(root).unwrap_or(&file).to_string_lossy().replace('\\', "/");
    let manifest = config.as_ref().and_then(|config| Manifest::load(root, &path, config, &mut out));
    let (Some(manifest), Some(config), false) = (manifest, config, out.has_errors()) else {
        let faults: Vec<_> = out.into_sorted().iter().map(ToString::to_string).collect();
        return Err(fail(if faults.is_empty() {
            format!("{path} declares no operations")
        } else {
            faults.join("\n")
        }));
    };

    // Including the files is what makes cargo rebuild when one of them changes.
    let read = manifest.inputs.iter().chain(project.map(|_| &config.source));
    let read = read
        .map(|path| root.join(path.split('/').collect::<PathBuf>()).to_string_lossy().into_owned());
    let module = dcc_codegen::rust::module(&manifest);
    Ok(quote! {
        #(const _: &[u8] = ::core::include_bytes!(#read);)*
        #module
    })
}
