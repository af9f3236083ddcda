"""Holds the generated module to the verdicts that Rust gave, read from stdin."""

import json
import sys

import _maya_a as skill


def same(a, b):
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return a == b and isinstance(a, bool) == isinstance(b, bool)


def verdict(case):
    received = {}

    def body(x):
        received["x"] = x

    envelope = skill.operations.call(case["operation"], case["params"], lambda: body)
    assert envelope["error"] in (None, "invalid_params"), (case, envelope)
    return received if envelope["success"] else None


cases = json.loads(sys.stdin.buffer.read())
for case in cases:
    contract = skill.operations.contracts[case["operation"]]
    assert same(verdict(case), case["rust"]), (case, verdict(case), contract["params"])
print(len(cases), "agree")
