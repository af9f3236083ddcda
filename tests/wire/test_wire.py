"""Frames, the greeting, and the limits on connections."""

import time

import pytest
from bridges import IDLE, assert_error
from raw_client import MIB, PATIENCE, frame, until

BAD_GREETINGS = {
    "wrong token": (lambda good: frame({**good, "token": "wrong"}), "token"),
    "non-ASCII token": (lambda good: frame({**good, "token": "é"}), "token"),
    "no token": (lambda _: frame({"protocol": 1}), ""),
    "HTTP": (lambda _: b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", ""),
    "too long": (lambda good: frame({**good, "pad": "x" * 4096}), "4096"),
    "cut off": (lambda _: frame(b"{"), ""),
    "not UTF-8": (lambda _: frame(b"\xff"), ""),
    "deep": (lambda _: frame(b"[" * 4000), ""),
    "no object": (lambda _: frame([]), ""),
}
BAD_FRAMES = {
    "oversized": (64 * MIB + 1).to_bytes(4, "big"),
    "no id": frame({"method": "status"}),
    "text as id": frame({"id": "1", "method": "status"}),
    "NaN": frame(b'{"id": NaN}'),
}


def assert_refused(client, code, fact=""):
    assert_error(client.receive(), code, fact)
    assert client.receive() is None


def call_frame(number, request):
    deadline = time.time() + PATIENCE
    return frame({"id": number, "method": "call", "deadline": deadline, **request})


@pytest.mark.parametrize("case", BAD_GREETINGS)
def test_a_bad_greeting_is_refused_and_the_host_keeps_working(probe, case):
    spoil, fact = BAD_GREETINGS[case]
    client = probe.dial()
    client.socket.sendall(spoil(probe.greeting) + call_frame(1, probe.noting("ran")))
    assert_refused(client, "invalid_params", fact)
    probe.assert_ran()


def test_another_protocol_is_unsupported(probe):
    client = probe.dial()
    client.socket.sendall(frame({**probe.greeting, "protocol": 2}))
    assert_refused(client, "unsupported", "1")


def test_silence_is_refused_but_a_greeted_client_may_idle(probe):
    assert_refused(probe.dial(), "timeout")
    assert probe.result("echo", value=1) == {"value": 1}


@pytest.mark.parametrize("case", BAD_FRAMES)
def test_a_frame_that_cannot_be_answered_ends_only_its_connection(probe, case):
    client = probe.connect()
    client.socket.sendall(BAD_FRAMES[case])
    assert_refused(client, "invalid_params")
    until(lambda: probe.status() == IDLE)


def test_a_bad_request_is_answered_and_the_connection_stays(probe):
    assert_error(probe.client.ask("dance"), "unsupported", "dance")
    for change in {"deadline": None}, {"params": []}, {"operation": 5}:
        assert_error(probe.ask(probe.noting("ran"), **change), "invalid_params")
    probe.assert_ran()


def test_frames_may_be_split_anywhere_or_joined(probe):
    text = '日本 🙂 C:\\new dir\\it\'s "x".fbx'
    request = probe.request("echo", value=text)
    for byte in call_frame(71, request):
        probe.client.socket.sendall(bytes([byte]))
        time.sleep(0.001)
    probe.client.socket.sendall(call_frame(72, request) + call_frame(73, request))
    for number in 71, 72, 73:
        assert probe.client.wait(number)["result"] == {"value": text}


def test_large_frames_arrive_whole_and_in_order(probe):
    text = "é" * (4 * MIB)
    first = probe.send(probe.request("echo", value=text))
    second = probe.send(probe.request("echo", value=2))
    assert probe.client.wait(second)["result"] == {"value": 2}
    assert [m["id"] for m in probe.client.seen if "result" in m] == [first, second]
    whole = probe.client.wait(first)["result"] == {"value": text}
    assert whole


def test_a_result_that_overfills_a_frame_is_invalid(probe):
    answer = probe.call("filler", size=64 * MIB)
    assert_error({"error": answer.get("error", {})}, "invalid_result")
    assert probe.result("filler", size=3) == {"text": "xxx"}


def test_clients_are_limited(probe):
    others = [probe.connect() for _ in range(63)]

    def greet():
        client = probe.dial()
        client.socket.sendall(frame(probe.greeting))
        return client.receive()

    assert_error(greet(), "host_busy", "64")
    others[0].close()
    until(lambda: "session" in greet())


def test_silent_connections_do_not_keep_a_client_out(probe):
    silent = []
    for _ in range(64):
        silent.append(probe.dial())
        # Godot's backlog is 8, and a dial past it waits a second to try again.
        time.sleep(0.01)
    probe.connect()
    assert silent[0].receive() is None
