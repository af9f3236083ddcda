"""The gate with real hosts: its cache, its isolation of bad assets, and its report."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
import support
from godot_support import run_in_blender

HOSTILE = "<img src=x onerror=alert(1)>.blend"
TO_FILES = [
    "verify",
    "--producer",
    "blender",
    "--verifier",
    "files",
    "--format",
    "glb",
    "--json",
]
TO_GODOT = [
    "verify",
    "--producer",
    "blender",
    "--verifier",
    "godot",
    "--format",
    "glb",
    "--json",
]
HOOK = """
import os, signal, time
import bpy

@bpy.app.handlers.persistent
def opened(*_):
    if "_crash.blend" in bpy.data.filepath:
        os.kill(os.getpid(), signal.SIGSEGV)
    if "_hang.blend" in bpy.data.filepath:
        open("hanging", "w").close()
        time.sleep(600)

bpy.app.handlers.load_post.append(opened)
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return run_in_blender("save_gate.py", tmp_path_factory.mktemp("art"))


@pytest.fixture
def studio(saved, tmp_path):
    shutil.copytree(saved, tmp_path / "art")
    return support.Client("blender", tmp_path, DCC_SKILLS_ALLOW_RAW_EXECUTION="0")


def cases(done):
    assert done.stdout, done.stderr
    return {Path(it["asset"]).name: it for it in json.loads(done.stdout)["round_trips"]}


def test_no_change_is_answered_from_the_cache(studio):
    def fresh(*flags):
        found = cases(studio.cli(*TO_FILES, "--asset", "art/[at]*.blend", *flags))
        return {name for name, it in found.items() if not it["cached"]}

    both, art = {"a_crate.blend", "tiled.blend"}, studio.folder / "art"
    assert fresh() == both
    assert fresh() == set()
    shutil.copy(art / "red.png", art / "tile.1002.png")
    assert fresh() == {"tiled.blend"}
    (art / "red.png").rename(art / "away.png")
    assert "a_crate.blend" in fresh()
    (art / "away.png").rename(art / "red.png")
    assert "a_crate.blend" in fresh()
    assert fresh("--budget", "bones=1") == both

    program = studio.folder / "blender"
    studio.env["DCC_SKILLS_BLENDER"] = str(program)
    # One program, which starts another version once a file is there.
    program.write_text(
        f'#!/bin/sh\n[ -e new ] && exec {os.environ["TEST_BPY_PYTHON"]} "$DCC_SKILLS_BRIDGE/start.py"\n'
        f'PATH=/usr/bin:/bin exec {shutil.which("blender")} "$@"\n'
    )
    program.chmod(0o755)
    assert [fresh(), fresh()] == [both, set()]
    (studio.folder / "new").touch()
    assert fresh() == both

    assert studio.cli("new", "blender-glb-verifier").returncode == 0
    assert [fresh(), fresh()] == [both, set()]
    with next(studio.folder.rglob("import_and_inspect.py")).open("a") as script:
        script.write("# changed\n")
    assert fresh() == both


def troubled(studio):
    """Blender crashes on one asset and hangs on another, as it opens them."""
    program, art = studio.folder / "blender", studio.folder / "art"
    hook = studio.folder / "hook.py"
    hook.write_text(HOOK)
    program.write_text(
        f'#!/bin/sh\necho $$ >>hosts.txt\nPATH=/usr/bin:/bin exec {shutil.which("blender")} --factory-startup --python {hook} "$@"\n'
    )
    program.chmod(0o755)
    studio.env["DCC_SKILLS_BLENDER"] = str(program)
    for name in "b_crash", "c_hang", "d_crate":
        shutil.copy(art / "a_crate.blend", art / f"{name}.blend")


def running(studio):
    return [
        pid
        for pid in (studio.folder / "hosts.txt").read_text().split()
        if Path("/proc", pid).exists()
    ]


def test_an_asset_that_crashes_or_hangs_blender_fails_alone(studio):
    troubled(studio)
    (studio.folder / "art/b_empty.blend").touch()
    (studio.folder / "art/b_lfs.blend").write_text(
        "version https://git-lfs.github.com/spec/v1\n"
    )
    for _ in range(2):
        done = studio.cli(
            *TO_FILES, "--asset", "art/[a-d]_*", "--timeout", "8", "--jobs", "2"
        )
        found = cases(done)
        assert done.returncode == 1
        assert [name for name, it in found.items() if it["passed"]] == [
            "a_crate.blend",
            "d_crate.blend",
        ]
        for name, cause in [
            ("b_crash", "Blender crashed"),
            ("c_hang", "Blender hung"),
            ("b_empty", "is empty"),
            ("b_lfs", "git lfs pull"),
        ]:
            assert cause in found[f"{name}.blend"]["error"]["message"]
            assert not found[f"{name}.blend"]["cached"]
    assert running(studio) == []


def test_an_interruption_ends_the_hosts_and_keeps_the_results(studio):
    troubled(studio)
    flags = *TO_FILES, "--asset", "art/[acd]_*", "--jobs", "1", "--junit", "so_far.xml"
    command = [os.environ["DCC_SKILLS_BINARY"], *flags]
    with subprocess.Popen(
        command, cwd=studio.folder, env=studio.env, stdout=subprocess.PIPE, text=True
    ) as gate:
        deadline = time.monotonic() + support.PATIENCE
        while not (studio.folder / "hanging").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        gate.send_signal(signal.SIGINT)
        report = json.loads(gate.communicate(timeout=support.PATIENCE)[0])
    assert gate.returncode == 2
    assert running(studio) == []
    assert [it["asset"] for it in report["round_trips"]] == ["art/a_crate.blend"]
    assert "a_crate" in (studio.folder / "so_far.xml").read_text()
    assert cases(studio.cli(*TO_FILES, "--asset", "art/a_*"))["a_crate.blend"]["cached"]


def browse(page, words):
    script, modules = (
        Path(__file__).with_name("report.cjs"),
        os.environ["TEST_NODE_MODULES"],
    )
    command = ["node", script, modules, shutil.which("chromium"), page.as_uri(), words]
    seen = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert seen["problems"] == []
    return seen


def test_the_report_shows_blender_and_godot_from_one_viewpoint(studio):
    done = studio.cli(*TO_GODOT, "--asset", "art/[a<]*.blend", "--report", "gate.html")
    assert done.returncode == 1, done.stderr
    seen = browse(studio.folder / "gate.html", "gem drops")
    assert seen["all"] == [f"art/{HOSTILE}", "art/a_crate.blend"]
    assert seen["failed"] == seen["found"] == [f"art/{HOSTILE}"]
    assert "Godot drops <b>Gem-noimp because of its name" in seen["text"]
    before, after = seen["pictures"]
    assert before["red"] > 3000
    assert after == pytest.approx(before, rel=0.05)


def test_without_a_display_the_report_says_why_godot_drew_nothing(studio):
    stub = studio.folder / "bin" / "Xvfb"
    stub.parent.mkdir()
    stub.symlink_to(shutil.which("false"))
    studio.env["PATH"] = f"{stub.parent}{os.pathsep}{studio.env['PATH']}"
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        studio.env.pop(name, None)
    studio.cli(*TO_GODOT, "--asset", f"art/{HOSTILE}", "--report", "gate.html")
    page = (studio.folder / "gate.html").read_text()
    assert page.count("<img alt") == 1
    assert "Godot draws only with a display" in page


def test_a_report_of_two_thousand_assets_can_be_filtered(tmp_path):
    for number in range(2000):
        (tmp_path / f"prop{number}.obj").write_text(
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" * (number % 100 > 0)
        )
    client = support.Client("files", tmp_path)
    assert (
        client.cli(
            "verify", "--verifier", "files", "--asset", ".", "--report", "gate.html"
        ).returncode
        == 1
    )
    seen = browse(tmp_path / "gate.html", "prop700.")
    assert (len(seen["all"]), len(seen["failed"]), seen["found"]) == (
        2000,
        20,
        ["prop700.obj"],
    )
    assert seen["all"][:20] == seen["failed"]


def test_godot_takes_a_games_settings_and_scripts_and_leaves_it_untouched(studio):
    game = studio.folder / "game"
    (game / "models").mkdir(parents=True)
    (game / "project.godot").write_text(
        'config_version=5\n[importer_defaults]\nscene={"import_script/path": "res://after.gd"}\n'
    )
    script = "@tool\nextends EditorScenePostImport\nfunc _post_import(scene):\n\tscene.get_child(0).position.x += {}\n\treturn scene\n"
    (game / "after.gd").write_text(script.format(2))
    (game / "models/tiled.glb.import").write_text(
        '[remap]\nimporter="scene"\n[params]\nnodes/root_scale=10.0\nimport_script/path=""\n'
    )
    before = {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}

    def messages():
        found = cases(
            studio.cli(
                *TO_GODOT,
                "--asset",
                "art/[at]*.blend",
                "--host-project",
                "game",
                "--jobs",
                "1",
            )
        )
        return [
            it["message"]
            for case in found.values()
            for it in case["differences"]
            if it["stage"] == "import"
        ]

    assert messages() == [
        "Cube moved by 2 m on import",
        "Cube became 10 times its size on import: check the units",
    ]
    assert {
        path: path.read_bytes() for path in game.rglob("*") if path.is_file()
    } == before
    (game / "after.gd").write_text(script.format(3))
    assert messages()[0] == "Cube moved by 3 m on import"
