"""Calls that outlast their client."""

import re

from bridges import assert_error
from raw_client import until


def submit(probe, request, **fields):
    return probe.ask(request, job=True, **fields)["result"]["job_id"]


def report(probe, job):
    return probe.client.ask("job_status", job=job)["result"]


def reach(probe, job, state):
    until(lambda: report(probe, job)["state"] == state)
    return report(probe, job)


def test_a_job_outlasts_its_client_and_its_deadline(probe):
    job = submit(probe, probe.waiting(reports=1), deadline=1, timeout_secs=600)
    assert re.fullmatch(rf"{probe.bridge.session['id']}\.\d+", job)
    probe.client.close()
    probe.client = probe.connect()
    until(lambda: "progress" in report(probe, job))
    running = {
        "job_id": job,
        "key": "probe.wait_for",
        "state": "running",
        "progress": {"fraction": 1.0, "message": "step 1"},
    }
    assert report(probe, job) == running
    probe.release()
    done = {**running, "state": "succeeded", "result": {"released": True}}
    assert reach(probe, job, "succeeded") == done
    assert probe.client.ask("job_cancel", job=job)["result"] == done


def test_a_job_is_cancelled_queued_or_running(probe):
    running = submit(probe, probe.waiting())
    queued = submit(probe, probe.noting("queued"))
    reach(probe, running, "running")
    assert report(probe, queued)["state"] == "queued"
    assert probe.client.ask("job_cancel", job=queued)["result"]["state"] == "cancelled"
    probe.client.ask("job_cancel", job=running)
    assert_error(reach(probe, running, "cancelled"), "cancelled")
    probe.assert_ran()


def test_a_job_fails_with_its_error(probe):
    for request, fields, code in [
        (probe.request("crash", text="no"), {}, "host_error"),
        (probe.request("not_a_number", infinite=False), {}, "invalid_result"),
        (probe.request("edition"), {"hash": "0"}, "stale_contract"),
        (probe.waiting(), {"timeout_secs": 0.01}, "timeout"),
    ]:
        assert_error(reach(probe, submit(probe, request, **fields), "failed"), code)


def test_only_the_last_hundred_finished_jobs_are_kept(probe):
    jobs = []
    for number in range(101):
        jobs.append(submit(probe, probe.request("echo", value=number)))
        if number % 50 == 0:
            reach(probe, jobs[-1], "succeeded")
    assert report(probe, jobs[1])["result"] == {"value": 1}
    for method in "job_status", "job_cancel":
        assert_error(probe.client.ask(method, job=jobs[0]), "invalid_params")
