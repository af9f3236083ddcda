use dcc_contract::{Contract, Effect};

use crate::{Error, ErrorCode};

const MUTATION: &str = "ALLOW_MUTATION";
const RAW_EXECUTION: &str = "ALLOW_RAW_EXECUTION";
const PREFIXES: [&str; 2] = ["DCC_SKILLS_", "TECH_CONNECTOR_MCP_"];

/// The two switches that whoever runs the server holds. The default has both off.
///
/// | Effect | Needs |
/// |---|---|
/// | `read` | nothing |
/// | `scene`, `file`, `external` | an [approved](crate::Call::approved) call, and mutation |
/// | `raw`, `unreviewed` | those two, and raw execution |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    mutation: bool,
    raw_execution: bool,
}

impl Policy {
    /// Reads `DCC_SKILLS_ALLOW_MUTATION` and `DCC_SKILLS_ALLOW_RAW_EXECUTION`. Only `1` is on.
    pub fn from_env() -> Self {
        let is_on = |switch| {
            PREFIXES.iter().any(|prefix| {
                std::env::var_os(format!("{prefix}{switch}")).is_some_and(|value| value == "1")
            })
        };
        Self { mutation: is_on(MUTATION), raw_execution: is_on(RAW_EXECUTION) }
    }

    /// Turns on the mutation switch.
    #[must_use]
    pub fn allow_mutation(self) -> Self {
        Self { mutation: true, ..self }
    }

    /// Turns on the raw execution switch.
    #[must_use]
    pub fn allow_raw_execution(self) -> Self {
        Self { raw_execution: true, ..self }
    }

    pub(crate) fn allows_raw_execution(self) -> bool {
        self.raw_execution
    }

    /// The environment that gives another process this policy.
    pub(crate) fn switches(self) -> impl Iterator<Item = (String, &'static str)> {
        let states = [(MUTATION, self.mutation), (RAW_EXECUTION, self.raw_execution)];
        states.into_iter().map(|(switch, is_on)| {
            (format!("{}{switch}", PREFIXES[0]), if is_on { "1" } else { "0" })
        })
    }

    /// `hint` is how this caller approves a call, if not with an argument.
    pub(crate) fn admit(
        self,
        contract: &Contract,
        approved: bool,
        hint: Option<&str>,
    ) -> Result<(), Error> {
        let approval = hint.unwrap_or("`approved: true` on the call");
        let changes = contract.effect != Effect::Read;
        let switch = |name| format!("{}{name}=1 in the environment", PREFIXES[0]);
        let missing = [
            (changes && !approved).then(|| approval.to_owned()),
            // On a command line, approval turns the mutation switch on too, so only it is asked for.
            (changes && !self.mutation && (approved || hint.is_none())).then(|| switch(MUTATION)),
            (contract.effect.is_raw() && !self.raw_execution).then(|| switch(RAW_EXECUTION)),
        ];
        let missing: Vec<_> = missing.into_iter().flatten().collect();
        if missing.is_empty() {
            return Ok(());
        }
        let message = format!(
            "{} has the effect `{}`, and needs {}",
            contract.key,
            contract.effect.name(),
            missing.join(" and ")
        );
        Err(Error::new(ErrorCode::ApprovalRequired, message))
    }
}
