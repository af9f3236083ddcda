//! The applications, in the order in which they are listed to users.

macro_rules! hosts {
    ($($module:ident: $path:literal,)+) => {
        $(#[path = $path] mod $module;)+

        pub const RECORDS: &[crate::record::Record] = &[$($module::RECORD),+];
    };
}

hosts! {
    maya: "maya/host.rs",
    unreal: "unreal/host.rs",
    blender: "blender/host.rs",
    houdini: "houdini/host.rs",
    unity: "unity/host.rs",
    motionbuilder: "motionbuilder/host.rs",
    max: "3dsmax/host.rs",
    substance_painter: "substance_painter/host.rs",
    photoshop: "photoshop/host.rs",
    gimp: "gimp/host.rs",
    godot: "godot/host.rs",
}
