"""Checks each host's adapter, assets module and bodies against the stubs of its API.

A wrong call is planted beside them, and must be the only thing that the checker finds.
"""

from __future__ import annotations

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys

import built
import pytest
import support

LIB = support.CATALOG / "lib"
FACTS = support.stand_ins()


def sources(host):
    name = "max" if host == "3dsmax" else host
    skills = f"skills/{host.replace('_', '-')}-*/scripts/[a-z]*.py"
    bodies = sorted(support.CATALOG.glob(skills))
    assert bodies
    return [
        built.bridge(host) / "dcc_skills_bridge" / "hosts" / f"{host}.py",
        *LIB.glob(f"dcc_skills_runtime/{name}_*.py"),
        *LIB.glob(f"dcc_skills_{name}/*.py"),
        *bodies,
    ]


def output(command, folder, **variables):
    env = {**os.environ, **variables}
    done = subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode in (0, 1) and done.stdout, done.stdout + done.stderr
    return done.stdout


def mypy(paths, folder, *flags):
    command = [sys.executable, "-m", "mypy", "--strict", *flags, *paths]
    lines = output(command, folder, MYPYPATH=str(LIB)).splitlines()
    return [line for line in lines if re.search(r":\d+: error:", line)]


def pyright(paths, folder):
    roots = [LIB, paths[0].parents[2], *{path.parent for path in paths[1:]}]
    settings = {
        "extraPaths": [
            str(root) for root in roots if root.name != "dcc_skills_runtime"
        ],
        "reportMissingModuleSource": False,
        # These would hide the stubs' findings on a line that mypy has to pass over.
        "enableTypeIgnoreComments": False,
    }
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    command = ["pyright", "--outputjson", "--pythonpath", sys.executable, *paths]
    found = json.loads(output(command, folder))["generalDiagnostics"]
    return [
        f"{each['file']}:{each['range']['start']['line'] + 1}: {each['message']}"
        for each in found
        if each["severity"] == "error"
    ]


@pytest.mark.parametrize("host", [host for host in FACTS if FACTS[host]["types"]])
def test_calls_agree_with_the_stubs(host, tmp_path):
    types = FACTS[host]["types"]
    planted = tmp_path / "planted.py"
    planted.write_text(types["wrong_call"])
    checker = {"mypy": mypy, "pyright": pyright}[types["checker"]]
    errors = checker([*sources(host), planted], tmp_path)
    # On its last line, since an error on the import would mean that there are no stubs.
    place = f"planted.py:{len(types['wrong_call'].splitlines())}:"
    assert [error for error in errors if place not in error] == []
    assert errors


@pytest.mark.parametrize("host", [host for host in FACTS if not FACTS[host]["types"]])
def test_a_host_without_stubs_agrees_with_the_shared_code(host, tmp_path):
    assert mypy(sources(host), tmp_path, "--ignore-missing-imports") == []


WRONG_FOR_UNREAL = """\
import unreal
unreal.StaticMesh().get_num_vertices(lod=0)
unreal.AssetImportTask().automated = "yes"
"""


def test_unreals_calls_agree_with_its_stub(tmp_path):
    """unreal-stub is the API of 5.6 with its default plug-ins."""
    # In the .py file that it comes as, pyright takes each writable property for a method.
    stub = importlib.metadata.distribution("unreal-stub").locate_file(
        "unreal/unreal.py"
    )
    (tmp_path / "typings").mkdir()
    shutil.copy(stub, tmp_path / "typings" / "unreal.pyi")
    planted = tmp_path / "planted.py"
    planted.write_text(WRONG_FOR_UNREAL)
    errors = pyright([*sources("unreal"), planted], tmp_path)
    places = {error.partition(": ")[0] for error in errors}
    assert places == {f"{planted}:2", f"{planted}:3"}, "\n".join(errors)
