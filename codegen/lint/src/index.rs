//! A studio's own Python functions, found by parsing. None of their code runs.

use std::path::{Path, PathBuf};

use dcc_manifest::model::IndexedFunction;
use dcc_manifest::paths;
use dcc_manifest::source::Source;
use ruff_python_ast::{Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

/// The public functions at the top of each module under `folder`, in order.
pub fn functions(folder: &Path) -> Vec<IndexedFunction> {
    // A folder that is a package is imported by its own name.
    let (root, prefix): (PathBuf, _) =
        match (folder.join("__init__.py").is_file(), folder.parent(), folder.file_name()) {
            (true, Some(parent), Some(name)) => (parent.into(), name.to_string_lossy()),
            _ => (folder.into(), "".into()),
        };
    let mut found = Vec::new();
    for path in paths::files_under(&root, &prefix).into_iter().flatten() {
        let Some(module) = module_name(&path) else { continue };
        let Ok(source) = Source::read(&root, &path) else { continue };
        let Ok(parsed) = ruff_python_parser::parse_module(&source.text) else { continue };
        let defined = parsed.syntax().body.iter().filter_map(Stmt::as_function_def_stmt);
        found.extend(
            defined.filter(|function| !function.is_async && !function.name.starts_with('_')).map(
                |function| {
                    let end = function
                        .returns
                        .as_ref()
                        .map_or(function.parameters.end(), |returns| returns.end());
                    let signature =
                        &source.text[function.parameters.start().to_usize()..end.to_usize()];
                    IndexedFunction {
                        root: root.clone(),
                        name: format!("{module}.{}", function.name),
                        signature: signature.split_whitespace().collect::<Vec<_>>().join(" "),
                        summary: summary(function).unwrap_or_default(),
                    }
                },
            ),
        );
    }
    found
}

fn module_name(path: &str) -> Option<String> {
    let stem = path.strip_suffix(".py")?.trim_end_matches("/__init__");
    let is_public = |part: &str| {
        part.starts_with(char::is_alphabetic)
            && part.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    stem.split('/').all(is_public).then(|| stem.replace('/', "."))
}

fn summary(function: &StmtFunctionDef) -> Option<String> {
    let docstring =
        function.body.first()?.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_str();
    let paragraph = docstring.trim().lines().map(str::trim).take_while(|line| !line.is_empty());
    Some(format!("{:.500}", paragraph.collect::<Vec<_>>().join(" ")))
}
