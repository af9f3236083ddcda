"""Calls one of a studio's own functions."""

from __future__ import annotations

import importlib
import inspect
import math
import os
from collections.abc import Callable
from typing import Any

from . import limits
from .wire import BridgeError


def find(root: str, module: str, name: str) -> Callable[..., Any]:
    """Import a function from a module under `root`, which must be on the path."""
    parts = module.split(".")
    if not all(part.isidentifier() for part in [*parts, name]):
        raise BridgeError("invalid_params", f"{module}.{name} is not a dotted name")
    stem = os.path.join(root, *parts)
    files = [os.path.join(stem, "__init__.py"), f"{stem}.py"]
    path = next(filter(os.path.isfile, files), None)
    if path is None:
        raise BridgeError("unknown_operation", f"{root} has no module {module}")
    loaded = importlib.import_module(module)
    origin = getattr(loaded, "__file__", None)
    if not origin or os.path.realpath(origin) != os.path.realpath(path):
        problem = f"the host has its own module {module}, which hides {path}"
        raise BridgeError("unsupported", problem)
    function: Callable[..., Any] | None = getattr(loaded, name, None)
    if not callable(function):
        raise BridgeError("unknown_operation", f"{path} has no function {name}")
    return function


def call(
    key: str, function: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
) -> Any:
    """Give what the function returns, or its repr where that is not JSON."""
    try:
        # A decorator may supply some of the arguments of what it wraps.
        inspect.signature(function, follow_wrapped=False).bind(*args, **kwargs)
    except TypeError as error:
        raise BridgeError("invalid_params", f"{key}: {error}") from None
    except ValueError:
        pass  # A compiled function may have no signature to check.
    value = function(*args, **kwargs)
    if inspect.iscoroutine(value):
        # Slow to import, and seldom needed.
        import asyncio

        value = asyncio.run(value)
    return value if _is_json(value, limits.VALUE_DEPTH) else repr(value)


def _is_json(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            return False
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return depth > 0 and all(_is_json(item, depth - 1) for item in value)
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, (str, int))
