"""What reaches a body, and what comes back, in a plain Python host."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from clients import error_of, value_of
from studio import MUTATION
from waiting import until


@pytest.fixture(scope="module")
def host(shared):
    return shared.launch("plain")


@pytest.fixture(scope="module")
def agent(shared, host):
    # From another folder, as a desktop client starts it.
    project = ("--project", str(shared.project))
    return shared.stdio("plain", *project, env=MUTATION, cwd=shared.folder)


def briefly(code):
    """The arguments of `run_operation` for an edit with a short timeout."""
    return {
        "operation_key": "probe.edit",
        "params": {"code": code},
        "approved": True,
        "timeout": 1,
    }


@pytest.mark.parametrize(
    ("sent", "arrived"),
    [
        ({"size": "[2,2,2.5]"}, {"size": pytest.approx([2, 2, 2.5])}),
        ({"count": "3"}, {"count": 3}),
        ({"flag": "false"}, {"flag": False}),
        ({"label": "123"}, {"label": "123"}),
        ({"label": "null"}, {"label": "null"}),
        ({"count": None, "label": None}, {}),
        ({"count": 1.0}, {"count": 1}),
    ],
)
def test_a_value_is_read_by_its_declared_type(agent, sent, arrived):
    run = {"operation_key": "probe.echo"}
    for got in (
        agent.call("probe_echo", **sent),
        agent.call("run_operation", **run, params=sent),
        agent.call("run_operation", **run, params=json.dumps(sent)),
    ):
        assert got == arrived
        assert type(got.get("count", 0)) is int


@pytest.mark.parametrize(
    "sent",
    [{"count": True}, {"count": "3.5"}, {"flag": 1}, {"size": "[2,2]"}, {"cuont": 1}],
)
def test_a_value_of_another_type_is_refused_by_name(agent, sent):
    assert next(iter(sent)) in agent.refused("invalid_params", "probe_echo", **sent)


@pytest.mark.parametrize("approved", ["true", 1, "yes", [True], None, False])
def test_only_the_boolean_approves(agent, tmp_path, approved):
    code = f"mark({str(tmp_path / 'ran')!r})"
    agent.refused("approval_required", "probe_edit", code=code, approved=approved)
    agent.refused(
        "approval_required", "run_operation", **briefly(code) | {"approved": approved}
    )
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="tests/windows has its paths")
def test_paths_arrive_intact_and_absolute(shared, agent):
    windows = 'C:\\new dir\\it\'s "x".fbx'
    agent.refused("invalid_params", "probe_echo", file_path=windows)
    both = {"file_path": '/new dir/it\'s "x".fbx', "label": windows}
    assert agent.call("probe_echo", **both) == both
    arrived = agent.call("probe_echo", file_path="out/模型.fbx")
    assert arrived == {"file_path": str(shared.project / "out/模型.fbx")}


def test_the_command_line_takes_a_path_against_its_own_folder(shared, host):
    call = ("call", "--host", "plain", "probe.echo", "--json", "--params", "-")
    folder = shared.project / "ops"
    done = shared.run(*call, stdin='{"file_path": "a.fbx"}', cwd=folder)
    assert json.loads(done.stdout) == {"file_path": str(folder / "a.fbx")}


@pytest.mark.parametrize("expression", ["float('nan')", "[float('inf')]", "object()"])
def test_a_result_that_is_no_json_is_invalid(agent, expression):
    agent.refused("invalid_result", "probe_read", code=f"value = {expression}")


@pytest.mark.parametrize(
    "code",
    [
        "value = 10 ** 400",
        "value = 'a\\udc80'",
        "value = []\nfor _ in range(200): value = [value]",
    ],
    ids=["huge-integer", "lone-surrogate", "deep-nesting"],
)
def test_an_awkward_result_is_not_taken_for_a_lost_host(agent, code):
    result = agent.result("probe_edit", code=code, approved=True)
    if result.is_error:
        error_of(result, "invalid_result")
    assert agent.evaluate("1") == 1


@pytest.mark.parametrize(
    ("raised", "shown"),
    [
        ("première ligne\n第二行 🙂", "première ligne\n第二行 🙂"),
        ("no such file: caf\udce9", "no such file: caf"),
    ],
    ids=["lines", "undecodable-name"],
)
def test_an_error_keeps_its_text(agent, raised, shown):
    code = f"raise ValueError({raised!r})"
    assert shown in agent.refused("host_error", "probe_read", code=code)


def test_a_large_result_arrives_whole(agent):
    assert agent.evaluate("'é雪🙂' * 250_000") == "é雪🙂" * 250_000


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("way", ["call", "plan", "reference"])
@pytest.mark.parametrize("item", ["n % 10", "{'at': [n, 0.5], 'name': 'a'}"])
def test_a_result_takes_at_most_five_times_its_size(shared, host, item, way):
    def sidecars():
        listed = Path(f"/proc/{os.getpid()}/task").glob("*/children")
        return {pid for path in listed for pid in path.read_text().split()}

    def peak():
        status = Path(f"/proc/{sidecar}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024

    def values(count):
        code = f"value = [{item} for n in range({count})]"
        if way == "call":
            return agent.call("probe_read", code=code)["value"]
        steps = [{"call": "probe.read", "params": {"code": code}}]
        if way == "plan":
            return agent.call("run_plan", steps=steps)["last"]["value"]
        params = {"code": f"{code}; further = {{'size': 7}}"}
        steps = [
            {**steps[0], "id": "a", "params": params, "expect": {"size": 7}},
            {"call": "probe.read", "params": {"code": "value = ${steps.a.size}"}},
        ]
        done = agent.call("run_plan", steps=steps)
        assert done["last"] == {"value": 7}
        return done["results"]["a"]["value"]

    def size(value):
        return len(json.dumps(value, separators=(",", ":")))

    others = sidecars()
    agent = shared.stdio("plain")
    (sidecar,) = sidecars() - others
    count = 3_000_000 // (size(values(20_000)) // 20_000)
    before, large = peak(), values(count)
    assert len(large) == count
    assert peak() - before <= 5 * size(large)


def test_calls_at_the_same_time_get_their_own_results(agent):
    calls = [agent.start("probe_echo", count=number) for number in range(20)]
    assert [value_of(call.result())["count"] for call in calls] == list(range(20))


def test_a_late_answer_reaches_no_other_call(agent, gate):
    late = briefly(gate.block + "value = 'A'")
    assert "had started" in agent.refused("timeout", "run_operation", **late)
    second = agent.start("probe_read", code="value = 'B'")
    until(lambda: agent.call("status")["session"]["queued"])
    gate.open()
    assert value_of(second.result()) == {"value": "B"}


def test_a_call_that_times_out_in_the_queue_never_runs(agent, gate, tmp_path):
    first = agent.start("probe_read", code=gate.block)
    gate.reached()
    agent.refused(
        "timeout", "run_operation", **briefly(f"mark({str(tmp_path / 'ran')!r})")
    )
    gate.open()
    value_of(first.result())
    assert agent.evaluate("'after'") == "after"
    assert not (tmp_path / "ran").exists()


def test_a_stuck_main_thread_is_busy_and_not_dead(shared, agent, gate):
    stuck = agent.start("probe_read", code=gate.block)
    gate.reached()
    status = agent.call("status")
    assert (status["state"], status["session"]["running"]) == ("busy", "probe.read")
    for listed in (
        agent.call("sessions"),
        json.loads(shared.run("sessions", "--json").stdout),
    ):
        assert [session["state"] for session in listed["sessions"]] == ["busy"]
    gate.open()
    value_of(stuck.result())
    until(lambda: agent.call("status")["state"] == "ready")


@pytest.mark.parametrize(
    ("tool", "code"), [("probe_edit", "outcome_unknown"), ("probe_read", "no_session")]
)
def test_a_host_that_dies_in_a_call_runs_it_once(studio, tool, code):
    first, second = (studio.launch("plain").session for _ in range(2))
    agent = studio.stdio("plain", env=MUTATION)
    ran = studio.folder / "ran"
    fatal = f"mark({str(ran)!r}); os._exit(3)"
    agent.refused(code, tool, code=fatal, approved=True, session=first["id"])
    assert agent.evaluate("os.getpid()") == second["pid"]
    assert ran.read_text() == "x"
