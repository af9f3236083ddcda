"""Checks the project in the working folder against dcc-mcp-core. The argument says how."""

import json
import os
import sys
from pathlib import Path

import core_server
import dcc_mcp_core as core
import yaml

SKILLS = sorted(Path("skills").resolve().iterdir())
KEYWORDS = {"type": "t", "from": "f", "self": 4, "message": "m"}


def parsing():
    from skills_ref import read_properties, validate

    assert len(SKILLS) == 8
    for folder in SKILLS:
        assert validate(folder) == [], folder
        assert not core.validate_skill(str(folder)).issues, core.validate_skill(
            str(folder)
        ).issues
        parsed = core.parse_skill_md(str(folder))
        assert parsed.description == read_properties(folder).description
        # The adapters read YAML 1.1, and core reads 1.2.
        tools = yaml.safe_load((folder / "tools.yaml").read_bytes())["tools"]
        assert [tool.name for tool in parsed.tools] == [tool["name"] for tool in tools]
        for theirs, ours in zip(parsed.tools, tools):
            assert json.loads(theirs.input_schema) == ours["input_schema"]
            assert theirs.description == ours["description"]
    awkward = core.parse_skill_md("skills/3dsmax-awkward")
    assert (awkward.dcc, awkward.version, awkward.tags) == (
        "3dsmax",
        "1.10",
        ["no", "1.10"],
    )
    assert [(group.name, group.tools) for group in awkward.groups] == [
        ("trees", ["walk"])
    ]


def over_mcp(in_process):
    skills = ["blender-props", "blender-awkward"]
    with core_server.serve("blender", skills, in_process=in_process) as call:
        scatter, zero, report, keywords, stub, job = call(
            [
                ("blender_props__scatter", {"source": "Crate"}),
                ("blender_props__scatter", {"source": "Crate", "size": 0}),
                ("blender_props__write_report", {"file_path": "a.json"}),
                ("blender_awkward__match", KEYWORDS),
                ("blender_awkward__walk", {}),
                ("blender_awkward__select", {}),
            ]
        )
    placed = [{"name": "blender", "location": [0, 0, 10]}]
    assert scatter["structuredContent"]["context"] == {"count": 10, "props": placed}, (
        scatter
    )
    assert zero["isError"] and "greater than 0" in str(zero), zero
    assert report["structuredContent"]["prompt"] == "Open it.", report
    assert report["structuredContent"]["context"] == {"bytes": 3}, report
    assert keywords["structuredContent"]["context"] == KEYWORDS, keywords
    assert "job_id" in job["structuredContent"], job
    assert stub["isError"] and "not_implemented" in str(stub), stub


def in_process():
    over_mcp(in_process=True)


def subprocess():
    over_mcp(in_process=False)


def forwarding():
    Path("asset.bin").write_bytes(bytes(2500))
    asset = os.path.abspath("asset.bin")
    with core_server.serve(
        "rust", ["rust-audit", "rust-budget"], in_process=False
    ) as call:
        size, budget, mark = call(
            [
                ("rust_audit__file_size", {"path": asset, "unit": 1000}),
                ("rust_budget__estimate", {"each": 12}),
                ("rust_audit__mark", {"path": asset}),
            ]
        )
    assert size["structuredContent"]["context"] == {"size": 3}, size
    assert budget["structuredContent"]["context"] == {"triangles": 120}, budget
    assert mark["isError"] and "DCC_SKILLS_ALLOW_MUTATION" in str(mark), mark


def runners():
    from dcc_mcp_3dsmax._executor import run_skill_script as in_max
    from dcc_mcp_core._server.inprocess_executor import run_skill_script as in_core
    from dcc_mcp_maya._executor import run_skill_script as in_maya

    def script(skill, name):
        folder = Path("skills", skill).resolve()
        tool = next(t for t in core.parse_skill_md(str(folder)).tools if t.name == name)
        return str(folder / tool.source_file)

    os.environ["DCC_SKILLS_ALLOW_RAW_EXECUTION"] = "1"
    before = list(sys.path), list(sys.meta_path)
    for run in in_maya, in_max, in_core:
        for host in "maya", "blender":
            answer = run(script(f"{host}-props", "scatter"), {"source": "Crate"})
            assert answer["context"]["props"][0]["name"] == host, answer
        assert run(script("maya-props", "scatter"), {})["error"] == "invalid_params"
        stub = run(script("maya-props", "write_report"), {"file_path": "a"})
        assert stub["error"] == "not_implemented"
        assert run(script("blender-awkward", "match"), KEYWORDS)["context"] == KEYWORDS
        stats = run(script("blender-awkward", "select"), {})["context"]
        assert stats == core.SceneStats(1, 8, True).to_dict()
        report = run(script("blender-props", "write_report"), {"file_path": "a"})
        assert report["postcondition"] == {"verified": True}, report

    Path("skills/maya-props/scripts/_helper.py").write_text("HOST = 'MAYA'\n")
    answer = in_maya(script("maya-props", "scatter"), {"source": "Crate"})
    assert answer["context"]["props"][0]["name"] == "MAYA"
    assert (sys.path, sys.meta_path) == before
    assert not [
        name for name in sys.modules if name.startswith(("_maya_props", "_helper"))
    ]


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    print(sys.argv[1], "passed")
