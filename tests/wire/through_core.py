"""Makes a list of calls to a host's probe through dcc-mcp-core, from the project's folder."""

import json
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

import core_server

host, route, calls, answers = sys.argv[1:]
in_process = route == "in_process"
with core_server.serve(host, [f"{host}-probe"], in_process=in_process) as call:
    results = call(
        [(f"{host}_probe__{name}", args) for name, args in json.loads(calls)]
    )
Path(answers).write_text(json.dumps(results), "utf-8")
