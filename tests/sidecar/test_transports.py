"""Stdio and HTTP, seen without a client library."""

import http.client
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from studio import TOKEN, printed
from waiting import PATIENCE, until

INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 0,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "0"},
    },
}
INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def probe(code):
    params = {"name": "plain_probe_read", "arguments": {"code": code}}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def lines(*messages):
    return "".join(f"{json.dumps(message)}\n" for message in messages)


def post(url, headers):
    """Give the status of an `initialize`."""
    return exchange(url, headers, json.dumps(INITIALIZE))[0]


@contextmanager
def response_to(url, headers, body, method="POST"):
    parts = urlsplit(url)
    usual = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    with closing(http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)) as link:
        link.request(method, parts.path, body, usual | headers)
        yield link.getresponse()


def exchange(url, headers, body):
    with response_to(url, headers, body) as response:
        return response.status, response.readline()


def open_session(url):
    """Give the headers that its requests need."""
    with response_to(url, BEARER, json.dumps(INITIALIZE)) as response:
        headers = BEARER | {"Mcp-Session-Id": response.headers["Mcp-Session-Id"]}
    exchange(url, headers, json.dumps(INITIALIZED))
    return headers


def value_in(events):
    data = next(line for line in events if line.startswith(b"data: {"))
    result = json.loads(data.removeprefix(b"data: "))["result"]
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    return result["structuredContent"]["value"]


@pytest.fixture(scope="module")
def host(shared):
    return shared.launch("plain")


@pytest.fixture(scope="module")
def url(shared):
    return shared.listen("plain")


@pytest.mark.parametrize("sent", [[], [INITIALIZE], [INITIALIZE, INITIALIZED]])
def test_it_exits_when_stdin_ends(shared, sent):
    done = shared.run("serve", "--host", "plain", stdin=lines(*sent))
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) == len(sent[:1])


def test_it_exits_when_stdin_ends_during_a_call(shared, host, gate):
    sidecar = shared.spawn("serve", "--host", "plain")
    sidecar.stdin.write(lines(INITIALIZE, INITIALIZED, probe(gate.block)))
    sidecar.stdin.flush()
    gate.reached()
    sidecar.stdin.close()
    assert sidecar.wait(PATIENCE / 2) == 0


@pytest.mark.parametrize("value", ["{}", '{"a": 1e999}'], ids=["good", "unreadable"])
def test_a_client_may_send_everything_before_it_reads(shared, value):
    ping = '{"jsonrpc": "2.0", "id": %d, "method": "ping", "params": %s}\n'
    numbers = range(1, 8000)
    sidecar = shared.spawn("serve", "--host", "plain")
    sent = lines(INITIALIZE, INITIALIZED) + "".join(ping % (n, value) for n in numbers)
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(print, sent, file=sidecar.stdin, flush=True).result(PATIENCE)
        except TimeoutError:
            sidecar.kill()
            raise
    answers = [json.loads(sidecar.stdout.readline()) for _ in (0, *numbers)]
    assert sorted(answer["id"] for answer in answers) == [0, *numbers]


def test_stdout_holds_only_protocol(shared, host):
    noisy = (
        "print('printed'); os.write(1, b'{\"id\": 1}\\nwritten\\n')\n"
        "runtime.progress(0.5, 'unasked'); value = 7"
    )
    sidecar = shared.spawn("serve", "--host", "plain")
    sidecar.stdin.write(lines(INITIALIZE, INITIALIZED, probe(noisy)))
    sidecar.stdin.flush()
    greeting, answer = (json.loads(sidecar.stdout.readline()) for _ in range(2))
    sidecar.stdin.close()
    assert greeting["result"]["protocolVersion"] == "2025-06-18"
    assert answer["result"]["structuredContent"] == {"value": 7}
    assert sidecar.stdout.read() == ""
    until(lambda: "written" in host.log.read_text())


def test_a_line_that_is_no_json_does_not_end_it(shared):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    sent = lines(INITIALIZE, INITIALIZED) + "{oops\n" + lines(ping)
    answers = shared.run("serve", "--host", "plain", stdin=sent).stdout.splitlines()
    assert 1 in [json.loads(answer).get("id") for answer in answers]


@pytest.mark.parametrize("value", ['"\\ud83d"', "1e999", "[" * 500 + "]" * 500])
def test_a_request_that_cannot_be_read_gets_an_error_with_its_id(shared, url, value):
    request = json.dumps(probe("HERE")).replace('"HERE"', value)
    sent = f"{lines(INITIALIZE, INITIALIZED)}{request}\n"
    answers = shared.run("serve", "--host", "plain", stdin=sent).stdout.splitlines()
    by_id = {answer["id"]: answer for answer in map(json.loads, answers)}
    assert "cannot be read" in by_id[1]["error"]["message"]
    assert json.loads(exchange(url, BEARER, request)[1]) == by_id[1]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (BEARER, 200),
        (BEARER | {"Origin": "http://localhost:6274"}, 200),
        ({}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"Authorization": f"Bearer {TOKEN[:-1]}"}, 401),
        ({"Authorization": f"Basic {TOKEN}"}, 401),
        (BEARER | {"Origin": "https://pages.example"}, 403),
        (BEARER | {"Origin": "http://localhost.pages.example"}, 403),
        (BEARER | {"Origin": "null"}, 403),
        (BEARER | {"Host": "pages.example"}, 403),
    ],
)
def test_http_answers_only_its_own_user(url, headers, status):
    assert urlsplit(url).hostname == "127.0.0.1"
    assert post(url, headers) == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 401), (BEARER | {"Origin": "null"}, 403), (BEARER, 413)],
)
def test_a_refusal_reaches_a_client_that_is_still_sending(url, headers, status):
    assert exchange(url, headers, b" " * (32 << 20))[0] == status


@pytest.mark.parametrize("text", ['"tools":[]', '\\","structuredContent":{}\n"text":'])
def test_a_result_may_look_like_the_protocol(shared, host, route, text):
    value = {"tools": [], "structuredContent": {}, "text": text}
    assert shared.connect("plain", *route).evaluate(repr(value)) == value


def test_a_client_that_reconnects_gets_its_result(url, host, gate):
    headers, call = open_session(url), json.dumps(probe(f"{gate.block}\nvalue = 7"))
    with response_to(url, headers, call) as events:
        seen = next(line for line in events if line.startswith(b"id: "))
        gate.reached()
    headers["Last-Event-ID"] = seen.removeprefix(b"id: ").strip()
    with response_to(url, headers, None, "GET") as events:
        gate.open()
        assert value_in(events) == 7


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_over_http_a_result_takes_at_most_five_times_its_size(shared, host):
    def peak():
        status = Path(f"/proc/{sidecar.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024

    def values(count):
        call = probe(f"value = [{{'name': 'é雪🙂'}}] * {count}")
        with response_to(url, headers, json.dumps(call)) as events:
            return value_in(events)

    env = {"DCC_SKILLS_HTTP_TOKEN": TOKEN}
    sidecar = shared.spawn("serve", "--host", "plain", "--http", "0", env=env)
    url = printed(sidecar, r"(http://\S+)\n")
    headers = open_session(url)
    values(20_000)
    before, large = peak(), values(200_000)
    assert large == [{"name": "é雪🙂"}] * 200_000
    assert peak() - before <= 5 * 200_000 * len('{"name":"é雪🙂"},'.encode())


def test_with_no_token_given_it_makes_one(shared):
    sidecar = shared.spawn("serve", "--host", "plain", "--http", "0")
    url = printed(sidecar, r"(http://\S+)\n")
    header = printed(sidecar, r"Authorization: (Bearer \w{32,})\n")
    assert post(url, {}) == 401
    assert post(url, {"Authorization": header}) == 200


def test_a_given_token_is_not_printed(shared):
    env = {"DCC_SKILLS_HTTP_TOKEN": TOKEN}
    sidecar = shared.spawn("serve", "--host", "plain", "--http", "0", env=env)
    assert post(printed(sidecar, r"(http://\S+)\n"), BEARER) == 200
    assert TOKEN not in sidecar.log.read_text()


def test_a_port_in_use_is_named(shared, url):
    port = str(urlsplit(url).port)
    done = shared.run("serve", "--host", "plain", "--http", port)
    assert done.returncode == 2
    assert port in done.stderr
