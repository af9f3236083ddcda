"""Values, error codes, stale contracts and edited bodies."""

import shutil

import pytest
from bridges import assert_error
from raw_client import edit

SAMPLE = {
    "text": 'C:\\new dir\\it\'s "x".fbx',
    "count": -(2**53) + 1,
    "ratio": 0.1 + 0.2,
    "flag": False,
    "point": [1.5, -2.0, 0.25],
    "names": ["a", "é", ""],
}


def test_any_json_value_survives(probe):
    controls = "\x01\b\t\n\x0b\r\x1f\x7f\u2028"
    nested = {"": [None, True, {}, []], "日本": {"b": 1e-7, "a": 1.25e21}}
    for value in controls, nested, 2**53 - 1, 0.1 + 0.2, "123", False:
        assert probe.result("echo", value=value) == {"value": value}


@pytest.mark.parametrize("extra", [{}, {"note": "here"}], ids=["absent", "present"])
def test_typed_values_survive(probe, extra):
    result = probe.result("mirror", **SAMPLE, **extra)
    # The caller reads null as absent.
    assert {k: v for k, v in result.items() if v is not None} == {**SAMPLE, **extra}


def test_a_refusal_keeps_a_code_that_the_wire_has(probe):
    for code in "operation_failed", "unsupported":
        answer = probe.call("refuse", text="één\ntwee", code=code)
        assert answer["error"] == {"code": code, "message": "één\ntwee"}
    answer = probe.call("refuse", text="not now", code="locked")
    assert_error(answer, "operation_failed", "locked: not now")


def test_a_long_message_is_cut(probe):
    answer = probe.call("refuse", text="é" * 100_000, code="operation_failed")
    assert 60_000 < len(answer["error"]["message"]) <= 65_536


def test_a_body_that_breaks_is_a_host_error_and_the_host_keeps_working(probe):
    assert_error(probe.call("crash", text="no"), "host_error")
    probe.assert_ran()


@pytest.mark.needs("exceptions")
def test_an_error_arrives_with_its_text(probe):
    assert_error(probe.call("crash", text="één\n二 🙂"), "host_error", "één\n二 🙂")


@pytest.mark.parametrize("infinite", [False, True], ids=["NaN", "infinity"])
def test_a_number_that_json_lacks_is_an_invalid_result(probe, infinite):
    assert_error(probe.call("not_a_number", infinite=infinite), "invalid_result")


def test_an_unfilled_stub_is_not_implemented(probe):
    assert_error(probe.call("unfilled"), "not_implemented")


def test_a_stale_call_does_not_run(probe):
    for change in {"hash": "0"}, {"operation": "gone"}, {"module": "_gone"}:
        assert_error(probe.ask(probe.noting("ran"), **change), "stale_contract")
    probe.assert_ran()


@pytest.mark.needs("reload")
def test_an_edited_body_takes_effect(driver, project, start, tmp_path):
    own = shutil.copytree(project, tmp_path / "project")
    scripts = own / "skills" / f"{driver.HOST}-probe" / "scripts"
    probe = start(project=own)
    assert probe.result("edition") == {"word": "first"}
    for script in scripts.glob("edition.*"):
        edit(script, '"first"', '"second"')
    assert probe.result("edition") == {"word": "second"}
