"""Turns what went wrong in the host into an answer."""

from __future__ import annotations

import contextlib
import sys
import traceback
from typing import Any

from .limits import CODES
from .wire import BridgeError


def unexpected(code: str, error: BaseException) -> BridgeError:
    """Give the answer for an exception. Its traceback goes to the host's log."""
    kind = type(error)
    _log("".join(traceback.format_exception(kind, error, error.__traceback__)))
    try:
        text = str(error)
    except Exception:  # noqa: BLE001
        text = "its message cannot be read"
    return BridgeError(code, f"{kind.__name__}: {text}")


def of_envelope(envelope: dict[str, Any]) -> BridgeError:
    """Give the answer for the envelope of a call that failed."""
    code, message = envelope["error"], envelope["message"]
    if code not in CODES:
        return BridgeError("operation_failed", f"{code}: {message}")
    if code == "host_error":
        _log(envelope["context"].get("traceback", f"{message}\n"))
    return BridgeError(code, message)


def _log(text: str) -> None:
    # A GUI may have no stderr, and a console may not take every character.
    with contextlib.suppress(Exception):
        sys.stderr.write(text)
        sys.stderr.flush()
