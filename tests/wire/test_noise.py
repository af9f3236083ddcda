"""Seeded frames, which no bridge may die of or leave unanswered."""

import contextlib
import json
import time

from raw_client import PATIENCE, frame
from seeded import altered, damaged, seeds


def requests(probe):
    call = {"method": "call", **probe.request("echo", value=[1.5, {"é": "\n"}])}
    return [
        call,
        {**call, "job": True, "timeout_secs": 5, "python_path": [], "env": {"A": "b"}},
        {"method": "cancel", "call": 1},
        {"method": "job_status", "job": "a.1"},
        {"method": "native_catalog", "path": "", "query": "a", "offset": 0, "limit": 1},
    ]


def test_a_frame_is_answered_or_refused_and_the_host_keeps_working(probe):
    outcomes = set()
    for rng in seeds(150):
        deadline = time.time() + PATIENCE
        request = {"id": 1, "deadline": deadline, **rng.choice(requests(probe))}
        if rng.random() < 0.5:
            body = json.dumps(altered(rng, request)).encode()
        else:
            body = damaged(rng, json.dumps(request, ensure_ascii=False).encode())
        with contextlib.closing(probe.connect()) as client:
            client.socket.sendall(frame(body))
            for answer in iter(client.receive, None):
                if answer.keys() & {"result", "error"}:
                    break
            else:
                raise AssertionError(f"closed with no answer to {body}")
            code = answer.get("error", {}).get("code")
            assert code not in ("internal", "host_error"), (body, answer)
            outcomes.add(("id" in answer, code))
    assert outcomes >= {
        (True, None),
        (True, "invalid_params"),
        (False, "invalid_params"),
    }
    assert probe.result("echo", value=1) == {"value": 1}
