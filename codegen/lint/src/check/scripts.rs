//! Whether each Python file of a skill loads in its host.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use dcc_manifest::names::{PYTHON_MODULES, is_among};
use dcc_manifest::source::Source;
use foldhash::HashSet;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, Operator, PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseOptions};

use super::adapters;
use crate::handwritten::python::Module;
use crate::handwritten::{Edit, Fault, Reader, Skill};

static STANDARD_MODULES: LazyLock<HashSet<&str>> =
    LazyLock::new(|| PYTHON_MODULES.split_ascii_whitespace().collect());

/// Returns the files that were read.
pub(super) fn check(reader: &Reader, skill: &Skill, out: &mut Vec<Fault>) -> Vec<Arc<Source>> {
    let named = skill.tools.iter().filter_map(|tool| tool.script.as_ref());
    let paths: BTreeSet<_> = named.chain(&skill.scripts).collect();
    let (oldest, is_declared) = (oldest_python(skill), skill.is_declared());
    let mut sources = Vec::new();
    for path in paths {
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("py")) || !skill.has(path) {
            continue;
        }
        match reader.module(path) {
            Ok(script) => {
                check_version(&script, oldest, out);
                if !is_declared && skill.host().is_some() {
                    check_imports(skill, &script, out);
                }
                sources.push(script.source.clone());
            }
            Err(error) => {
                // Saving it again mends UTF-16, unless its first lines name that encoding.
                let start = error.span().filter(|span| {
                    error.message.contains("UTF-16") && !span.source.text.contains("coding")
                });
                let edits = start.map(|span| vec![Edit { span: span.clone(), text: "".into() }]);
                out.push(Fault::from(error).repaired_by(edits));
            }
        }
    }
    sources
}

/// What `compatibility` says, as in `Python 3.9+`, or else what the host's adapter supports.
fn oldest_python(skill: &Skill) -> u8 {
    let stated = skill.get("compatibility").and_then(|node| {
        let text = node.text()?.to_lowercase();
        text.split("python").skip(1).find_map(|rest| {
            let minor = rest.trim_start_matches([' ', '>', '=']).strip_prefix("3.")?;
            minor.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        })
    });
    stated.unwrap_or(adapters::of(skill).oldest_python).max(7)
}

fn check_version(script: &Module, minor: u8, out: &mut Vec<Fault>) {
    let help = "if no host is that old, say so in the SKILL.md: `compatibility: Python 3.11+`";
    let mut newer = script.newer_syntax.first().cloned();
    // The parser does not tell which version first had a construct, so it is asked again.
    if newer.is_some() && minor > 7 {
        let options =
            ParseOptions::from(Mode::Module).with_target_version(PythonVersion { major: 3, minor });
        let parsed = ruff_python_parser::parse_unchecked(&script.source.text, options);
        newer = parsed.unsupported_syntax_errors().first().cloned();
    }
    if let Some(error) = newer {
        let message = format!("Python 3.{minor} cannot load this script");
        out.push(
            Fault::warning("newer-python", &script.span(&error), message, error.to_string())
                .help(help),
        );
    } else if let Some(annotation) = newer_annotation(script, minor) {
        let message = format!("Python 3.{minor} cannot evaluate this annotation");
        let label = "add `from __future__ import annotations`";
        out.push(
            Fault::warning("newer-python", &script.span(annotation), message, label).help(help),
        );
    }
}

fn newer_annotation(script: &Module, minor: u8) -> Option<&Expr> {
    let imports = script.body.iter().filter_map(Stmt::as_import_from_stmt);
    let mut futures = imports.filter(|it| it.module.as_deref() == Some("__future__"));
    if futures.any(|it| it.names.iter().any(|alias| alias.name.as_str() == "annotations")) {
        return None;
    }
    let is_newer = |part: &Expr| match part {
        Expr::BinOp(it) => it.op == Operator::BitOr && minor < 10,
        Expr::Subscript(it) => it.value.as_name_expr().is_some_and(|name| {
            minor < 9 && is_among("list dict tuple set frozenset type", name.id.as_str())
        }),
        _ => false,
    };
    let functions = script.body.iter().filter_map(Stmt::as_function_def_stmt);
    let mut annotations = functions.flat_map(|function| {
        function
            .parameters
            .iter()
            .filter_map(|it| it.annotation())
            .chain(function.returns.as_deref())
    });
    annotations.find(|annotation| any_over_expr(annotation, is_newer))
}

fn check_imports(skill: &Skill, script: &Module, out: &mut Vec<Fault>) {
    let text = &script.source.text;
    let calls = ["sys.path.insert(", "sys.path.append("];
    let edit = calls.into_iter().filter(|call| text.contains(call)).find_map(|call| {
        let starts_line = |at: &usize| text[..*at].trim_end_matches([' ', '\t']).ends_with('\n');
        text.match_indices(call)
            .map(|(at, _)| at)
            .find(starts_line)
            .map(|at| at..at + call.len() - 1)
    });
    if let Some(range) = edit {
        let message =
            "dcc-mcp-core's validator refuses a script that adds its folder to `sys.path`";
        let label = "one process loads many skills, whose helpers then shadow each other";
        let fault = Fault::warning("import-path", &script.source.span(range), message, label);
        return out.extend(text.contains("__file__").then_some(fault));
    }
    if adapters::of(skill).imports_siblings {
        return;
    }
    let imported = script.body.iter().filter_map(|statement| match statement {
        Stmt::Import(it) => it.names.first().map(|alias| &alias.name),
        Stmt::ImportFrom(it) => it.module.as_ref(),
        _ => None,
    });
    let is_beside = |name: &str| {
        !name.contains('.') && script.path.with_file_name(format!("{name}.py")).is_file()
    };
    for name in imported.filter(|name| !STANDARD_MODULES.contains(name.as_str()) && is_beside(name))
    {
        let message = "this host's adapter does not put `scripts/` on the import path";
        let label = "move the helper into a package";
        out.push(Fault::warning("import-path", &script.span(name), message, label));
    }
}
