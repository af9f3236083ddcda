"""Holds Rust's answers, read from stdin, and the generated module's to dcc-mcp-core's."""

import base64
import json
import sys

import _maya_props as skill
import dcc_mcp_core as core
from dcc_mcp_core.runtime.capture_contract import (
    CaptureTargetSpec,
    build_capture_response,
)


def answer(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except (ValueError, skill.OperationError):
        return None


def verdict(kind, case):
    produced, observed = map(kind.from_dict, (case["produced"], case["observed"]))
    assert json.dumps(produced.to_dict()) == json.dumps(case["produced"])
    return answer(produced.matches, observed, case["tolerance"])


def responses(case):
    image, target, options = (
        base64.b64decode(case["image"]),
        case["target"],
        case["options"],
    )
    crop = target["crop"] if isinstance(target, dict) else None

    def theirs():
        spec = CaptureTargetSpec.crop(*crop) if crop else target
        return build_capture_response(image, target=spec, **options)

    ours = answer(skill.capture_response, image, target=crop or target, **options)
    return answer(theirs), ours, case["rust"]


cases = json.loads(sys.stdin.buffer.read())
for case in cases["stats"]:
    assert (
        verdict(core.SceneStats, case)
        == verdict(skill.SceneStats, case)
        == case["rust"]
    ), case
for case in cases["captures"]:
    assert len({json.dumps(each) for each in responses(case)}) == 1, (
        case,
        responses(case),
    )
assert {case["rust"] for case in cases["stats"]} == {True, False, None}
assert len({tuple(case["rust"] or ()) for case in cases["captures"]}) == 6
print(len(cases["stats"]) + len(cases["captures"]), "agree")
