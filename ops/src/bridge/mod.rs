//! Calls into running hosts.

mod client;
mod connection;
mod program;
pub(crate) mod script;
mod session;

use std::path::Path;
use std::sync::Arc;

use dcc_codegen::config::Config;
use dcc_codegen::host::Host;
use dcc_codegen::model::{Project, Skill};
use serde_json::Value;

pub use self::client::Client;
#[cfg(feature = "sidecar")]
pub(crate) use self::connection::PROMPT;
pub use self::connection::{MAX_FRAME_BYTES, PROTOCOL};
use self::script::{Script, SkillFiles};
pub use self::session::Session;
use crate::registry::{Body, Entry};
use crate::{Call, Error, ErrorCode, Policy, Registry, catalog, home};

/// One host's operations, called in a running session of it.
///
/// It implements each generated handler trait of an application, so its calls can be typed too.
///
/// ```no_run
/// use dcc_ops::{Bridge, Call, Policy, json};
///
/// let blender = Bridge::open("blender", None)?.with_policy(Policy::default().allow_mutation());
/// let made = blender.call("mesh.create_sphere", json!({"name": "Ball"}), &Call::new().approved())?;
/// assert_eq!(made["vertex_count"], 482);
/// # Ok::<(), dcc_ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bridge {
    pub(crate) host: Host,
    pub(crate) registry: Registry,
}

impl Bridge {
    /// The standard catalog, and the operations of the project in this folder if one is given.
    ///
    /// No host has to be running yet. The policy comes [from the environment](Policy::from_env).
    pub fn open(host: &str, project: Option<&Path>) -> Result<Self, Error> {
        let project = project.map(catalog::load).transpose()?;
        let host = find_host(host, project.as_ref())?;
        let client = Arc::new(Client::new(&host, home::sessions()));
        Ok(Self { registry: registry(&host, project.as_ref(), &client), host })
    }

    /// Replaces the policy.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { registry: self.registry.with_policy(policy), ..self }
    }

    /// As [`Registry::call`]. The call goes to the [session that it names](Call::session), or else
    /// to the only one.
    pub fn call(&self, key: &str, params: Value, call: &Call) -> Result<Value, Error> {
        self.registry.call(key, params, call)
    }
}

pub fn find_host(name: &str, project: Option<&Project>) -> Result<Host, Error> {
    let hosts = &project.unwrap_or_else(|| catalog::project()).config.hosts;
    hosts.find(name).cloned().map_err(|hint| {
        Error::new(ErrorCode::Unsupported, format_args!("`{name}` is not a host: {hint}"))
    })
}

/// The standard operations that a project keeps, and then its own, which replace any that they override.
pub fn registry(host: &Host, project: Option<&Project>, client: &Arc<Client>) -> Registry {
    let standard = catalog::project();
    let kept = |entry: &Entry| {
        project.is_none_or(|project| project.config.keeps_standard(host, &entry.contract.key))
    };
    let of = |project: &Project, root: Option<&Path>| -> Vec<Entry> {
        project
            .skills()
            .filter(|skill| skill.host == host)
            .flat_map(|skill| entries(&skill, &project.config, root, client))
            .collect()
    };
    #[cfg(feature = "files")]
    if host.id == dcc_codegen::host::FILES {
        return Registry::new(crate::files::operations::all())
            .expect("the verifiers are checked by our tests");
    }
    let own = project.into_iter().flat_map(|project| of(project, Some(&project.root)));
    Registry::of(of(standard, None).into_iter().filter(kept).chain(own)).in_sessions(host, client)
}

fn entries(
    skill: &Skill,
    config: &Config,
    root: Option<&Path>,
    client: &Arc<Client>,
) -> Vec<Entry> {
    let files = Arc::new(SkillFiles {
        client: client.clone(),
        root: root.map(Path::to_owned),
        folder: skill.folder(config),
        module: skill.module(),
        runtime: skill.runtime(config),
        settings: config.host_settings.get(&*skill.host.id).cloned().unwrap_or_default(),
    });
    let each = skill.operations.iter().map(|operation| {
        let contract = Arc::new(operation.contract.clone());
        let body = match (skill.runs_in_host(operation), &operation.adopted) {
            (true, _) => {
                Body::Script(Script { skill: files.clone(), name: operation.name.clone() })
            }
            (false, Some(adopted)) => {
                let why = format!(
                    "the bridge of {} cannot run {}; serve this skill with dcc-mcp-core",
                    skill.host.title, adopted.entry
                );
                Body::Handler(Arc::new(move |_, _| Err(Error::new(ErrorCode::Unsupported, &why))))
            }
            (false, None) => Body::Handler(program::handler(
                operation.program.clone(),
                contract.clone(),
                files.clone(),
            )),
        };
        Entry::new(contract, skill.host.clone(), skill.name.clone(), body)
    });
    each.collect()
}
