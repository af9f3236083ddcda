use dcc_manifest::model::Hosts;
use dcc_templates::host::hook::Site;

use super::*;

const USUAL: [(&str, &str); 3] =
    [("APPDATA", "Roaming"), ("LOCALAPPDATA", "Local"), ("Documents", "Documents")];

/// Paths are under a new home folder. In `has`, one that ends in a slash is a folder, one with
/// `=` a variable, and any other a program.
#[track_caller]
fn check(host: &str, system: &str, has: &[&str], expected: &[&str]) {
    let home = tempfile::Builder::new().prefix("a [b]").tempdir().unwrap();
    let home = home.path();
    let mut variables: Vec<_> = has.iter().filter_map(|each| each.split_once('=')).collect();
    variables.extend(if system == "windows" { &USUAL[..] } else { &[("HOME", ""), USUAL[2]] });
    let (folders, programs): (Vec<&str>, Vec<&str>) =
        has.iter().filter(|each| !each.contains('=')).partition(|each| each.ends_with('/'));
    folders.iter().for_each(|folder| std::fs::create_dir_all(home.join(folder)).unwrap());

    let hook = Hosts::default().find(host).unwrap().hook.unwrap();
    let Site::Settings(settings) = &hook.site else { panic!("{host} has no settings") };
    let variable = |name: &str| Some(home.join(variables.iter().find(|it| it.0 == name)?.1));
    let found = in_settings(
        settings,
        &Machine { system, variable: &variable },
        &Vec::from_iter(programs.iter().map(|program| home.join(program))),
        |program| {
            let by_path = Settings { tells_version: false, ..*settings };
            version::of(program.strip_prefix(home).unwrap(), &by_path)
        },
    );
    assert_eq!(found, expected.iter().map(|place| home.join(place)).collect());
}

#[test]
fn each_host_has_its_place_on_each_system() {
    let painter = "Documents/Adobe/Adobe Substance 3D Painter/python";
    let cases = [
        ("blender", "linux", "blender-4.2.1-linux-x64/blender", ".config/blender/4.2/scripts"),
        (
            "blender",
            "macos",
            "Blender 4.2.app/b",
            "Library/Application Support/Blender/4.2/scripts",
        ),
        ("blender", "windows", "Blender 4.10/b", "Roaming/Blender Foundation/Blender/4.10/scripts"),
        ("gimp", "linux", "gimp-console-3.2", ".config/GIMP/3.2/plug-ins"),
        ("gimp", "macos", "GIMP-3.0.app/g", "Library/Application Support/GIMP/3.0/plug-ins"),
        ("gimp", "windows", "GIMP 3/bin/gimp-console-3.0.exe", "Roaming/GIMP/3.0/plug-ins"),
        ("houdini", "linux", "hfs20.5.445/bin/hython", "houdini20.5/packages"),
        ("houdini", "macos", "Houdini21.0.1/hython", "Library/Preferences/houdini/21.0/packages"),
        ("houdini", "windows", "Houdini 19.5.805/hython.exe", "Documents/houdini19.5/packages"),
        ("maya", "linux", "maya2025/bin/mayapy", "maya/modules"),
        ("maya", "macos", "maya2025/mayapy", "Library/Preferences/Autodesk/maya/modules"),
        ("maya", "windows", "Maya2025/bin/mayapy.exe", "Documents/maya/modules"),
        ("mobu", "linux", "MotionBuilder2025/bin/linux_64/mobupy", "MB/2025/config/PythonStartup"),
        ("mobu", "windows", "MotionBuilder 2024/x64/m", "Documents/MB/2024/config/PythonStartup"),
        (
            "max",
            "windows",
            "3ds Max 2024/3dsmaxbatch.exe",
            "Local/Autodesk/3dsMax/2024 - 64bit/ENU/scripts/startup",
        ),
        ("substance_painter", "linux", "painter", painter),
        ("substance_painter", "macos", "painter", painter),
        ("substance_painter", "windows", "painter", painter),
    ];
    for (host, system, program, place) in cases {
        check(host, system, &[program], &[place]);
    }
    check("max", "linux", &["3ds Max 2024/3dsmaxbatch.exe"], &[]);
    check("blender", "linux", &[], &[]);
}

#[test]
fn every_version_counts_but_no_old_one_and_no_backup() {
    let has = ["houdini19.0/", "houdini20.0/", "houdini20.5 old/", "hfs21.0.4/h", "hfs18.5.1/h"];
    check("houdini", "linux", &has, &["houdini20.0/packages", "houdini21.0/packages"]);
    let has = ["Documents/MB/2023-x64/", "MotionBuilder 2023/mobupy.exe"];
    check("mobu", "windows", &has, &["Documents/MB/2023-x64/config/PythonStartup"]);
    let max = |inside| format!("Local/Autodesk/3dsMax/2025 - 64bit/{inside}");
    let places = [max("DEU/scripts/startup"), max("JPN/scripts/startup")];
    check(
        "max",
        "windows",
        &[&max("DEU/"), &max("JPN/"), &max("Logs/")],
        &[&places[0], &places[1]],
    );
}

#[test]
fn a_hosts_own_variables_come_first() {
    for system in ["linux", "macos", "windows"] {
        check("blender", system, &["BLENDER_USER_RESOURCES=r", "BLENDER_USER_SCRIPTS=s"], &["s"]);
        check("blender", system, &["BLENDER_USER_RESOURCES=r"], &["r/scripts"]);
        check("gimp", system, &["GIMP3_DIRECTORY=g"], &["g/plug-ins"]);
        check("maya", system, &["MAYA_APP_DIR=m"], &["m/modules"]);
        check("mobu", system, &["MB_CONFIG_DIR=m"], &["m/PythonStartup"]);
        let has = ["HOUDINI_USER_PREF_DIR=h__HVER__/mine", "h20.0/", "hfs20.5.1/hython"];
        check("houdini", system, &has, &["h20.0/mine/packages", "h20.5/mine/packages"]);
    }
    let has = ["XDG_CONFIG_HOME=x", "x/blender/4.5/", ".config/blender/4.2/"];
    check("blender", "linux", &has, &["x/blender/4.5/scripts"]);
    check("houdini", "windows", &["HOME=h", "h/houdini20.5/"], &["h/houdini20.5/packages"]);
    let has = ["HOUDINI_USER_PREF_DIR=no_version", "houdini20.5/"];
    check("houdini", "linux", &has, &["houdini20.5/packages"]);
}

#[test]
fn a_portable_blender_keeps_its_settings_beside_it() {
    let has = ["blender-4.2/blender.exe", "blender-4.2/portable/"];
    check("blender", "windows", &has, &["blender-4.2/portable/scripts"]);
}

#[test]
fn a_new_gimp_is_left_to_take_over_the_old_settings() {
    check("gimp", "linux", &["gimp-console-3.0", ".config/GIMP/2.10/"], &[]);
}
