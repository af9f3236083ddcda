"""Generated GDScript, and our own, under Godot's compiler with its warnings as errors."""

from __future__ import annotations

import re
import shutil
import subprocess

import built
import godot_support
import pytest
import support
from godot_support import BRIDGE, GODOT

OWN = [*BRIDGE.rglob("*.gd"), *support.CATALOG.rglob("*.gd")]
# These are matters of taste, which Godot too leaves off.
ALLOWED = {"inferred_declaration", "return_value_discarded", "unsafe_cast"}
LIST_WARNINGS = """extends SceneTree
func _initialize():
	for each in ProjectSettings.get_property_list():
		if each.name.begins_with("debug/gdscript/warnings/") and each.type == TYPE_INT:
			print(each.name)
	quit()
"""
LOAD_ALL = """extends SceneTree
func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load(path)
	quit()
"""


def godot(folder, *arguments):
    done = subprocess.run(
        [GODOT, "--headless", *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=support.PATIENCE,
        check=False,
    )
    return done.stdout


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    """A Godot project in which warnings are errors."""
    folder = tmp_path_factory.mktemp("strict")
    (folder / "warnings.gd").write_text(LIST_WARNINGS)
    names = re.findall(r"warnings/(\w+)", godot(folder, "--script", "warnings.gd"))
    assert "unsafe_method_access" in names
    settings = [f"gdscript/warnings/{name}=2" for name in set(names) - ALLOWED]
    (folder / "project.godot").write_text(
        "\n".join(["config_version=5", "[debug]", *settings, ""])
    )
    (folder / "load_all.gd").write_text(LOAD_ALL)
    return folder


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """A client whose folder holds the sample manifests and a verifier, generated for Godot."""
    client = support.Client("godot", tmp_path_factory.mktemp("sample"))
    shutil.copytree(built.FIXTURES / "sample" / "ops", client.folder / "ops")
    for manifest in (client.folder / "ops").iterdir():
        text = re.sub(r"(?m)^hosts: .*", "hosts: [godot]", manifest.read_text("utf-8"))
        manifest.write_text(re.sub(r"(?m)^ +hosts: .*\n", "", text), "utf-8")
    (client.folder / "dcc-skills.yaml").write_text("version: 1\nname: sample\n")
    done = client.cli("new", "godot-glb-verifier")
    assert done.returncode == 0, done.stdout + done.stderr
    return client


def test_generated_scripts_pass_check_only(strict, sample):
    scripts = sorted(sample.folder.glob("skills/*/scripts/[a-z]*.gd"))
    assert len(scripts) == 7
    for script in scripts:
        assert "SCRIPT ERROR" not in godot(strict, "--check-only", "--script", script)
    planted = strict / "planted.gd"
    planted.write_text("extends Node\nfunc go(node: Node) -> void:\n\tnode.fly()\n")
    assert "fly()" in godot(strict, "--check-only", "--script", planted)


def test_our_own_scripts_have_no_warnings(strict):
    planted = strict / "untyped.gd"
    planted.write_text("var anything\n")
    output = godot(strict, "--script", "load_all.gd", "--", planted, *OWN)
    assert output.count("SCRIPT ERROR") == 1 and "anything" in output, output


@pytest.mark.parametrize("tool", ["gdformat --diff", "gdlint"])
def test_scripts_pass_the_formatter_and_the_linter(sample, tool):
    scripts = [*sample.folder.glob("skills/*/scripts/*.gd"), *OWN]
    command = [*tool.split(), *scripts]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


def test_stubs_and_the_verifier_run(sample, tmp_path):
    def call(key, **params):
        return sample.call(key, project=sample.folder, **params)

    def assert_unfilled(key, **params):
        sample.refused(key, "not_implemented", project=sample.folder, **params)

    with godot_support.headless(sample, tmp_path):
        assert_unfilled("props.scatter", source="Crate")
        assert_unfilled("awkward.walk")
        assert_unfilled("awkward.list", sizes={"a": 1}, anything=None, more=1)
        assert_unfilled("awkward.match")
        (stub,) = sample.folder.glob("skills/godot-awkward/scripts/match*.gd")
        text = stub.read_text("utf-8")
        body = 'return {"type": type, "from": from, "self": self_}'
        stub.write_text(text.replace("return not_implemented()", body), "utf-8")
        assert call("awkward.match", self=4) == {
            "type": "no",
            "from": "1.10",
            "self": 4,
        }
        stub.write_text(text, "utf-8")

        call("mesh.create_sphere")
        path = call("io.export_file", file_path="ball.glb")["file_path"]
        assert (
            call("glb_verifier.import_and_inspect", file_path=path)["vertex_count"]
            == 482
        )
