//! The sidecar's names for adopted operations.

use std::collections::HashSet;

use dcc_contract::{BUILT_IN_TOOLS, MAX_TOOL_NAME, short_hash};
use dcc_templates::host::Host;

#[derive(Default)]
pub(super) struct ToolNames {
    pub taken: HashSet<String>,
}

impl ToolNames {
    /// Gives the whole name, and whether it is the one that follows from the key.
    pub fn claim(&mut self, host: &Host, namespace: &str, operation: &str) -> (String, bool) {
        let prefix = host.tool_prefix();
        let first_word = namespace.split('_').next().unwrap_or_default();
        let initials =
            String::from_iter(namespace.split('_').filter_map(|word| word.chars().next()));
        let (usual, mark) =
            (format!("{namespace}_{operation}"), short_hash(&format!("{namespace}.{operation}")));
        let room = MAX_TOOL_NAME.saturating_sub(prefix.len() + "__1234".len());
        let last = format!(
            "{}_{mark:.4}",
            operation[..operation.floor_char_boundary(room)].trim_end_matches('_')
        );
        let tries = [
            usual.clone(),
            format!("{first_word}_{operation}"),
            operation.into(),
            format!("{initials}_{operation}"),
        ];
        let is_free = |suffix: &String| {
            let whole = format!("{prefix}_{suffix}");
            whole.len() <= MAX_TOOL_NAME
                && !BUILT_IN_TOOLS.contains(&suffix.as_str())
                && !self.taken.contains(&whole)
        };
        let suffix = tries.into_iter().find(is_free).unwrap_or(last);
        let whole = format!("{prefix}_{suffix}");
        self.taken.insert(whole.clone());
        (whole, suffix == usual)
    }
}
