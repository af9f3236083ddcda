//! The sidecar, driven by real MCP clients. Each test is a pytest module under `tests/sidecar`.

#![cfg(unix)]

use crate::support::{here, pytest};

macro_rules! modules {
    ($($needs:literal: $($module:ident),+;)+) => {
        const MODULES: &[&str] = &[$($(stringify!($module)),+),+];
        $($(
            #[test]
            #[ignore = $needs]
            fn $module() {
                pytest(&[concat!("sidecar/test_", stringify!($module), ".py")], "");
            }
        )+)+
    };
}

modules! {
    "needs pytest and the mcp client": calls, clients, jobs, fuzz, knowledge, launch, peers, roots, tools, transports;
    "needs Blender, pytest and the mcp client": blender_authoring, blender_catalog, blender_policy, blender_sessions, kills, load;
    "needs the bpy module, pytest and the mcp client": bpy_module;
    "needs Blender, Xvfb, pytest and the mcp client": gui;
    "needs Blender, pytest, and Node with the packages of tests/sidecar/package.json": node;
}

#[test]
fn every_module_is_run() {
    for file in std::fs::read_dir(here("sidecar")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let module = name.strip_prefix("test_").and_then(|name| name.strip_suffix(".py"));
        assert!(module.is_none_or(|module| MODULES.contains(&module)), "{name}");
    }
}
