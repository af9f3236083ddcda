//! What dcc-mcp-core brings with it, and where its adapters depart from it.

use dcc_templates::host::{CoreAdapter, Host};

use crate::handwritten::Skill;

/// The adapters of applications that have no record here, by the value of `metadata.dcc-mcp.dcc`.
const OTHERS: [(&str, CoreAdapter); 1] = [("freecad", CoreAdapter::PYTHON_37)];

pub(super) fn of(skill: &Skill) -> CoreAdapter {
    let ours = Host::built_in().iter().map(|host| (host.core_name(), host.core_adapter));
    let (mut all, dcc) = (ours.chain(OTHERS), skill.host().unwrap_or_default());
    all.find(|(name, _)| name.eq_ignore_ascii_case(dcc)).map_or(CoreAdapter::USUAL, |it| it.1)
}

/// The tools that core provides, by their prefix.
pub(super) const CORE_TOOLS: [(&str, &str); 12] = [
    (
        "",
        "list_roots list_skills get_skill_info load_skill unload_skill search_skills search_tools activate_tool_group deactivate_tool_group jobs_get_status jobs_poll_contract jobs_cleanup list_actions describe_action call_action",
    ),
    ("dcc_admin", "reload_skills"),
    (
        "dcc_diagnostics",
        "screenshot audit_log tool_metrics process_status error_report gateway_failover get_instance_info",
    ),
    ("dcc_feedback", "report"),
    ("dcc_introspect", "eval list_module search signature"),
    (
        "media",
        "check_runtime probe image_stats sequence_to_mp4 transcode transcode_audio extract_frames thumbnail",
    ),
    ("qt_ui_inspector", "list_windows find_widgets describe_widget snapshot_tree wait_for_widget"),
    ("recipes", "apply get list search validate"),
    ("skill_refs", "list read"),
    (
        "ui_control",
        "snapshot capture_preparation prepare_foreground recording_start recording_state recording_stop find act stop_computer_use wait_for",
    ),
    (
        "verification",
        "capture_review_views image_stats validate_scene_vs_spec make_comparison_sheet",
    ),
    ("workflow", "run_chain"),
];

pub(super) fn is_core_tool(full_name: &str) -> bool {
    let (prefix, name) = full_name.split_once("__").unwrap_or(("", full_name));
    CORE_TOOLS.iter().any(|(it, tools)| *it == prefix && dcc_manifest::names::is_among(tools, name))
}
