"""A call as a process: JSON on stdin, and one envelope on stdout."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from .envelope import failure


def answer(call: Callable[[Any], dict[str, Any]]) -> NoReturn:
    """Make the call, and exit with 0 or 1."""
    # Hosts print from C as well, and some only as they exit, so descriptor 1 is
    # moved aside for good. Text that Python has buffered follows it to stderr.
    with os.fdopen(os.dup(1), "w", encoding="ascii") as protocol:
        os.dup2(2, 1)
        given = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
        try:
            params = json.loads(given) if given.strip() else {}
        except (ValueError, RecursionError) as error:
            envelope = failure("invalid_params", f"stdin is not JSON: {error}")
        else:
            envelope = call(params)
        protocol.write(json.dumps(envelope) + "\n")
    sys.exit(0 if envelope["success"] else 1)
