"""Order, deadlines, cancellation and progress."""

import time

import pytest
from bridges import IDLE, assert_error
from raw_client import until


def test_calls_run_in_order_on_the_main_thread(probe):
    probe.occupy()
    probe.send(probe.noting("1"))
    probe.send(probe.noting("2"))
    assert probe.status() == {"busy": True, "running": "probe.wait_for", "queued": 2}
    probe.assert_ran("1", "2")
    assert probe.status() == IDLE


def test_a_full_queue_refuses(probe):
    probe.occupy()
    numbers = [probe.send(probe.noting(str(n))) for n in range(65)]
    assert_error(probe.client.wait(numbers[-1]), "host_busy", "64")
    assert_error(probe.ask(probe.noting("job"), job=True), "host_busy")
    probe.release()
    probe.client.wait(numbers[-2])
    probe.assert_ran(*map(str, range(64)))


def test_a_deadline_that_passes_in_the_queue_is_answered_meanwhile(probe):
    assert_error(probe.ask(probe.noting("past"), deadline=1), "timeout")
    probe.occupy()
    late = probe.send(probe.noting("late"), deadline=time.time() + 0.05)
    assert_error(probe.client.wait(late), "timeout")
    assert probe.status()["busy"]
    probe.assert_ran()
    assert sum(m.get("id") == late for m in probe.client.seen) == 1


def test_a_deadline_that_passes_behind_a_held_thread_stops_the_call(probe):
    probe.occupy(probe.blocking())
    late = probe.send(probe.noting("late"), deadline=time.time() + 0.05)
    time.sleep(0.1)
    probe.assert_ran()
    assert_error(probe.client.wait(late), "timeout")


def test_a_running_body_sees_its_deadline(probe):
    number = probe.send(probe.waiting(), deadline=time.time() + 1)
    assert "started" in probe.client.wait(number, "started", "error")
    assert_error(probe.client.wait(number), "timeout")


def test_a_running_body_sees_its_client_leave(probe):
    probe.occupy()
    probe.client.close()
    probe.client = probe.connect()
    until(lambda: probe.status() == IDLE)


def test_the_call_of_a_client_that_left_never_runs(probe):
    probe.occupy()
    other = probe.connect()
    other.send("call", **probe.noting("left"))
    until(lambda: probe.status()["queued"] == 1)
    other.close()
    until(lambda: probe.status()["queued"] == 0)
    probe.assert_ran()


def test_cancel_drops_a_queued_call_and_flags_a_running_one(probe):
    running, queued = probe.occupy(), probe.send(probe.noting("queued"))
    assert probe.client.ask("cancel", call=queued)["result"] == {}
    assert_error(probe.client.wait(queued), "cancelled")
    assert probe.status()["busy"]
    probe.client.ask("cancel", call=running)
    assert_error(probe.client.wait(running), "cancelled")
    probe.assert_ran()


def test_a_client_cannot_cancel_the_call_of_another(probe):
    probe.occupy()
    queued = probe.send(probe.noting("mine"))
    until(lambda: probe.status()["queued"] == 1)
    probe.connect().ask("cancel", call=queued)
    probe.assert_ran("mine")


def test_started_is_out_before_the_body_ends_with_its_host(start):
    probe = start()
    number = probe.send(probe.blocking())
    assert probe.client.receive() == {"id": number, "started": True}
    probe.bridge.process.kill()
    assert probe.client.receive() is None


@pytest.mark.needs("second_thread")
def test_a_held_main_thread_is_busy_and_not_dead(probe):
    probe.occupy(probe.blocking())
    probe.client = probe.connect()
    queued = probe.send(probe.noting("queued"))
    assert probe.status() == {"busy": True, "running": "probe.block", "queued": 1}
    probe.client.ask("cancel", call=queued)
    assert_error(probe.client.wait(queued), "cancelled")
    probe.assert_ran()


def test_progress_is_thinned_and_the_last_report_arrives(probe):
    probe.occupy(probe.waiting(reports=1000))
    reports = [probe.client.receive()["progress"]]
    while reports[-1] != {"fraction": 1.0, "message": "step 1000"}:
        reports.append(probe.client.receive()["progress"])
    fractions = [report["fraction"] for report in reports]
    assert fractions == sorted(fractions)
    assert len(reports) < 500
