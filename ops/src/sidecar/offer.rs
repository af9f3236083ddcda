//! What a sidecar offers, kept in step with the project's manifests.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use dcc_contract::Effect;
pub use dcc_manifest::model::IndexedFunction as Function;
use dcc_manifest::model::Project;
use dcc_manifest::model::config::{HostSettings, PROJECT_FILES};
use dcc_templates::host::Host;

use super::ServeArgs;
use super::built_in::BuiltIn;
use super::jobs::Jobs;
use super::seen::Seen;
use super::verbatim::Results;
use crate::provider::Provider;
use crate::registry::{Entry, LazyContract};
use crate::{Error, Registry, Sessions, catalog};

/// Lists the Python functions under a folder. The caller passes it in, so that this crate need not
/// depend on a Python parser.
pub type Indexer = fn(&Path) -> Vec<Function>;

/// From the build script: a host's id, a tool's name, and its entry of `tools/list` where a raw
/// operation is on offer.
static BUILT_IN: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

pub(super) struct Sidecar {
    pub provider: Box<dyn Provider>,
    pub host: Host,
    pub project: Option<PathBuf>,
    /// The project, and those given by `--root`.
    pub roots: Vec<PathBuf>,
    pub client: Arc<Sessions>,
    pub indexer: Option<Indexer>,
    pub jobs: Jobs,
    pub results: Results,
    pub args: ServeArgs,
    state: Mutex<State>,
}

struct State {
    offered: Arc<Offered>,
    seen: Seen,
    /// Why the project could not be read again.
    fault: Option<Error>,
}

pub(super) struct Offered {
    pub registry: Registry,
    /// By name.
    pub tools: BTreeMap<String, Tool>,
    pub indexed: Vec<PathBuf>,
    pub settings: HostSettings,
    /// Among the effects of the operations.
    strongest: Effect,
}

impl Offered {
    /// The tool with this name, or the one that had it before it was renamed.
    pub fn tool(&self, name: &str) -> Option<&Tool> {
        let had_it = |tool: &&Tool| {
            let Tool::Operation(entry) = tool else { return false };
            entry.contract.earlier_tool_names(&entry.host.tool_prefix()).any(|it| it == name)
        };
        self.tools.get(name).or_else(|| self.tools.values().find(had_it))
    }

    /// The entries of `tools/list`, as JSON with no brackets around them. A raw tool that is left
    /// out can still be called, and then names its switch.
    pub fn listed(&self, host: &Host) -> String {
        let is_usable = |tool: &&Tool| match tool {
            _ if self.registry.policy.allows_raw_execution() => true,
            Tool::BuiltIn(tool, _) => *tool != BuiltIn::CallIndexedTool,
            Tool::Operation(entry) => !entry.effect.is_raw(),
        };
        let tools = self.tools.values().filter(is_usable).map(|tool| match tool {
            Tool::BuiltIn(tool, contract) => (BUILT_IN.iter())
                .filter(|_| self.strongest == Effect::Raw)
                .find(|(id, name, _)| *id == host.id && *name == tool.name())
                .map_or_else(|| tool.tool(contract, host).to_string().into(), |it| it.2.into()),
            Tool::Operation(entry) => entry.listed.map(Cow::from).unwrap_or_else(|| {
                let Entry { contract, host, .. } = &**entry;
                contract.tool(&host.tool_prefix(), host.is_application()).to_string().into()
            }),
        });
        Vec::from_iter(tools).join(",")
    }
}

pub(super) enum Tool {
    BuiltIn(BuiltIn, Box<LazyContract>),
    Operation(Arc<Entry>),
}

impl Tool {
    pub fn lists_output(&self) -> bool {
        match self {
            Self::BuiltIn(_, contract) => contract.listed_output().is_some(),
            Self::Operation(entry) => entry.contract.listed_output().is_some(),
        }
    }
}

impl Sidecar {
    pub fn new(
        provider: Box<dyn Provider>,
        root: Option<PathBuf>,
        indexer: Option<Indexer>,
        args: ServeArgs,
    ) -> Result<Self, Error> {
        let (start, host) = (SystemTime::now(), provider.host().clone());
        let indexer = indexer.filter(|_| provider.follows_project());
        let followed = root.as_deref().filter(|_| provider.follows_project());
        let mut inputs = Vec::new();
        let project = followed.map(|root| catalog::load_noting(root, &mut inputs)).transpose()?;
        let client = Sessions::of(&host);
        let registry = provider.registry(project.as_ref(), &client)?;
        if let Some(unknown) =
            args.skill.iter().find(|name| !registry.entries().any(|entry| is_of_skill(entry, name)))
        {
            let skills: std::collections::BTreeSet<_> =
                registry.entries().map(|entry| entry.skill.as_str()).collect();
            return Err(Error::failed(format_args!(
                "there is no skill `{unknown}`; {}",
                dcc_contract::hint::suggest(unknown, skills)
            )));
        }
        let offered = Offered::of(registry, &*provider, project.as_ref(), indexer.is_some(), &args);
        let state = State { offered: offered.into(), seen: Seen::of(inputs, start), fault: None };
        Ok(Self {
            provider,
            host,
            roots: root.iter().chain(&args.root).cloned().collect(),
            project: root,
            client,
            indexer,
            jobs: Jobs::default(),
            results: Results::default(),
            args,
            state: Mutex::new(state),
        })
    }

    pub fn listed(&self) -> String {
        self.offered().0.listed(&self.host)
    }

    /// Reads the project again if it has changed. One that is broken for now leaves things as they
    /// were, and the error says why.
    pub fn offered(&self) -> (Arc<Offered>, Option<Error>) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(root) = self.project.as_ref().filter(|_| state.seen.has_changed()) {
            let (start, mut inputs) = (SystemTime::now(), Vec::new());
            let read = catalog::load_noting(root, &mut inputs).and_then(|project| {
                let registry = self.provider.registry(Some(&project), &self.client)?;
                let has_index = self.indexer.is_some();
                Ok(Offered::of(registry, &*self.provider, Some(&project), has_index, &self.args))
            });
            state.fault = read.map(|offered| state.offered = offered.into()).err();
            if inputs.is_empty() {
                // The project's own file is broken or gone, so nothing else was read.
                inputs.extend(PROJECT_FILES.map(|name| root.join(name)));
            }
            state.seen = Seen::of(inputs, start);
        }
        (state.offered.clone(), state.fault.clone())
    }
}

impl Offered {
    fn of(
        mut registry: Registry,
        provider: &dyn Provider,
        project: Option<&Project>,
        has_index: bool,
        args: &ServeArgs,
    ) -> Self {
        let (host, is_reference) = (provider.host(), provider.as_reference().is_some());
        registry.retain(|entry| args.offers(entry));
        let has_python = has_index && host.is_python_native && !args.compact;
        let built_in = BuiltIn::ALL.into_iter().filter(|tool| match tool {
            _ if is_reference => *tool == BuiltIn::Status,
            BuiltIn::Sessions | BuiltIn::SelectSession => host.is_application(),
            BuiltIn::RunPlan => registry.reach.is_some(),
            BuiltIn::IndexedToolCatalog => has_index && !args.compact,
            BuiltIn::NativeApiCatalog => has_python,
            BuiltIn::CallIndexedTool => {
                has_python && args.allows(Effect::Raw) && args.skill.is_empty()
            }
            _ => true,
        });
        let strongest = registry.entries().map(|entry| entry.effect).max().unwrap_or(Effect::Read);
        let built_in = built_in.map(|tool| {
            let contract: LazyContract = LazyLock::new(Box::new(move || tool.contract(strongest)));
            let name = format!("{}_{}", host.tool_prefix(), tool.name());
            (name, Tool::BuiltIn(tool, contract.into()))
        });
        // Where two have one tool's name, the later has it, and a project's own come last.
        let (standard, own): (Vec<_>, Vec<_>) = registry.entries().partition(|it| it.is_standard());
        let operations = standard
            .into_iter()
            .chain(own)
            .filter(|_| !args.compact || is_reference)
            .map(|entry| (entry.tool.clone(), Tool::Operation(entry.clone())));
        let tools = built_in.chain(operations).collect();

        let indexed = project.iter().flat_map(|project| {
            project.config.indexed_tools.iter().map(|path| project.root.join(path))
        });
        Self {
            indexed: indexed.collect(),
            settings: project
                .and_then(|project| project.config.host_settings.get(&*host.id).cloned())
                .unwrap_or_default(),
            registry,
            tools,
            strongest,
        }
    }
}

impl ServeArgs {
    fn allows(&self, effect: Effect) -> bool {
        self.effect.is_empty() || self.effect.contains(&effect)
    }

    pub(super) fn offers(&self, entry: &Entry) -> bool {
        self.allows(entry.effect)
            && (self.skill.is_empty() || self.skill.iter().any(|name| is_of_skill(entry, name)))
    }
}

fn is_of_skill(entry: &Entry, name: &str) -> bool {
    entry.skill == name || entry.key.split('.').next() == Some(&name.replace('-', "_"))
}
