//! The pytest suites under `tests/hosts` and `tests/protocol`.
//!
//! A test whose name starts with `sid_` needs the programs of `.ci/sid`.

#![cfg(unix)]

use crate::support::pytest;

macro_rules! suites {
    ($folder:literal, $rest:ident: $($test:ident, $name:literal, $needs:literal;)+) => {
        $(
            #[test]
            #[ignore = $needs]
            fn $test() {
                pytest(&[$folder], $name);
            }
        )+

        #[test]
        #[ignore = "needs pytest"]
        fn $rest() {
            pytest(&[$folder], &format!("not ({})", [$($name),+].join(" or ")));
        }
    };
}

suites! { "hosts", what_hosts_share:
    sid_godot_live, "test_godot", "needs Godot 4, Blender and gdtoolkit";
    blender_live, "test_blender", "needs Blender, Xvfb and the bpy module";
    sid_gimp_live, "test_gimp", "needs GIMP 3 and Xvfb";
    maya_on_a_stand_in, "maya", "needs Python 3.7 and Maya's stubs";
    houdini_on_a_stand_in, "houdini", "needs Python 3.7 and Houdini's stubs";
    max_on_a_stand_in, "3dsmax", "needs Python 3.7";
    motionbuilder_on_a_stand_in, "motionbuilder", "needs Python 3.7, pyright and MotionBuilder's stubs";
    unreal_on_a_stand_in, "unreal", "needs Python 3.7, pyright and Unreal's stubs";
    painter_on_a_stand_in, "substance_painter", "needs Python 3.7 and Painter's stubs";
    unity_on_a_stand_in, "test_unity", "needs Mono and Blender";
    photoshop_on_a_stand_in, "test_photoshop", "needs Node with the packages of tests/sidecar/package.json";
}

suites! { "protocol", the_python_bridge_speaks_the_protocol:
    sid_the_gdscript_bridge_speaks_the_protocol, "gdscript", "needs Godot 4";
    the_csharp_bridge_speaks_the_protocol, "csharp", "needs Mono";
    the_javascript_bridge_speaks_the_protocol, "javascript", "needs Node";
}
