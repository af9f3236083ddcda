//! Parsed Python files, and the imports between them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::{Source, Span};
use foldhash::HashMap;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseOptions, UnsupportedSyntaxError};
use ruff_text_size::Ranged;

use crate::handwritten::Reader;

/// Far past what Python compiles. The tree is walked and freed by recursion.
const MAX_NESTING: usize = 5000;

pub(crate) struct Module {
    pub path: PathBuf,
    pub source: Arc<Source>,
    pub body: Vec<Stmt>,
    /// Syntax that Python 3.7 does not have.
    pub newer_syntax: Vec<UnsupportedSyntaxError>,
}

type Parsed = Result<Arc<Module>, Diagnostic>;

#[derive(Default)]
pub(crate) struct Modules {
    parsed: Mutex<Slots>,
    /// The scripts of a folder mostly import the same few modules.
    imported: Mutex<HashMap<Import, Option<PathBuf>>>,
}

#[derive(Default)]
struct Slots {
    by_path: HashMap<OsString, Slot>,
    /// What each thread was the first to ask for, since it last forgot.
    new: HashMap<ThreadId, Vec<OsString>>,
}

#[derive(Default)]
struct Slot {
    parsed: Arc<OnceLock<Parsed>>,
    /// The thread that asked for it first, for as long as no other has.
    only_user: Option<ThreadId>,
}

/// The importer's folder, the number of leading dots, and the name.
type Import = (OsString, u32, String);

impl Module {
    pub fn span(&self, node: &impl Ranged) -> Span {
        self.source.span(node.range().into())
    }

    pub fn text(&self, node: &impl Ranged) -> &str {
        &self.source.text[node.range()]
    }
}

impl Reader {
    /// The error says why Python could not load the file, or why it was not read.
    pub(crate) fn module(&self, path: &Path) -> Parsed {
        let mut slots = self.modules.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let Slots { by_path, new } = &mut *slots;
        let me = thread::current().id();
        let slot = by_path.entry(path.into()).or_insert_with(|| {
            new.entry(me).or_default().push(path.into());
            Slot { only_user: Some(me), ..Slot::default() }
        });
        slot.only_user.take_if(|user| *user != me);
        let parsed = slot.parsed.clone();
        drop(slots);
        parsed.get_or_init(|| self.parse(path)).clone()
    }

    /// Frees the trees that only this thread has used, so that the next ones get the same memory.
    /// Most files serve one skill alone. One that is asked for again is parsed once more, and stays.
    pub(crate) fn forget(&self) {
        let mut slots = self.modules.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let paths = slots.new.remove(&thread::current().id()).into_iter().flatten();
        let _freed_after_the_lock = Vec::from_iter(paths.filter_map(|path| {
            slots.by_path.get_mut(&path).filter(|it| it.only_user.is_some()).map(std::mem::take)
        }));
        drop(slots);
    }

    /// Whether this file can be read as Python.
    pub fn parses(&self, path: &Path) -> bool {
        self.module(path).is_ok()
    }

    fn parse(&self, path: &Path) -> Parsed {
        let (bytes, source) = self.file(path);
        let source = source.or_else(|error| {
            let text = dcc_manifest::read::decode(&bytes).0;
            let names_encoding = text.lines().take(2).any(|line| {
                line.starts_with('#')
                    && line.contains("coding")
                    && !line.to_lowercase().contains("utf")
            });
            let is_fine = error.rule == "encoding" && names_encoding;
            if is_fine { Ok(Source::new(self.label(path), text)) } else { Err(error) }
        })?;
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
            let error = Diagnostic::error("encoding", "Python cannot read UTF-16");
            return Err(error.at(&source.span(0..0), "save it as plain UTF-8"));
        }
        let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY37);
        let parsed = ruff_python_parser::parse_unchecked(&source.text, options);
        if let Some(at) =
            (parsed.tokens().len() > MAX_NESTING).then(|| too_deep(parsed.tokens())).flatten()
        {
            std::mem::forget(parsed);
            let message = format!("an expression is over the limit of {MAX_NESTING} levels");
            return Err(Diagnostic::error("limit", message).at(&source.span(at..at), ""));
        }
        if let Some(error) = parsed.errors().first() {
            let message = format!("the script is not valid Python: {}", error.error);
            let place = source.span(error.location.into());
            return Err(Diagnostic::error("script-syntax", message).at(&place, ""));
        }
        let newer_syntax = parsed.unsupported_syntax_errors().into();
        let body = parsed.into_syntax().module().into_iter().flat_map(|it| it.body).collect();
        Ok(Arc::new(Module { path: path.into(), source, body, newer_syntax }))
    }

    /// The module that `from ..dotted import` means in `from`, if it lies beside it or above it.
    pub(crate) fn import(&self, from: &Module, level: u32, dotted: &str) -> Option<Arc<Module>> {
        let known = || self.modules.imported.lock().unwrap_or_else(PoisonError::into_inner);
        let import = (from.path.parent()?.into(), level, dotted.into());
        let found = known().get(&import).cloned();
        let path = found.unwrap_or_else(|| {
            let path = locate(&import);
            known().insert(import, path.clone());
            path
        });
        self.module(&path?).ok()
    }
}

fn locate((own, level, dotted): &Import) -> Option<PathBuf> {
    let (own, relative) = (Path::new(own), PathBuf::from_iter(dotted.split('.')));
    let file_in = |folder: &Path| {
        let stem = folder.join(&relative);
        [stem.join("__init__.py"), stem.with_extension("py")].into_iter().find(|it| it.is_file())
    };
    if *level > 0 {
        return file_in(own.ancestors().nth(*level as usize - 1)?);
    }
    // Only a script has its own folder on the import path. The rest is its adapter's package.
    let is_script = own.ends_with("scripts") || !own.join("__init__.py").is_file();
    let top = dotted.split('.').next()?;
    let package = own.ancestors().filter(|folder| folder.ends_with(top));
    is_script.then_some(own).into_iter().chain(package.filter_map(Path::parent)).find_map(file_in)
}

/// Where a statement's tree may get deeper than the limit. Only operators and brackets deepen it.
fn too_deep(tokens: &Tokens) -> Option<usize> {
    let (mut open, mut depth, mut lambdas) = (Vec::new(), 0, 0);
    for token in tokens.iter() {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                depth = open.pop().unwrap_or(depth)
            }
            TokenKind::Comma => depth = open.last().copied().unwrap_or(0),
            TokenKind::Newline => (depth, lambdas) = (0, 0),
            TokenKind::Lambda => lambdas += 1,
            kind => depth += usize::from(kind.is_operator() || kind.is_keyword()),
        }
        if depth + lambdas > MAX_NESTING {
            return Some(token.start().into());
        }
    }
    None
}
