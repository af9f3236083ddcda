"""Reads ordinary Python objects, never through a property or a `__getattr__`."""

from __future__ import annotations

import contextlib
import inspect
import types
from typing import Any

_FUNCTIONS = (
    types.FunctionType,
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
)
_PROPERTIES = (property, types.GetSetDescriptorType, types.MemberDescriptorType)
_SUMMARY_CHARACTERS = 200


def is_a(value: Any, kinds: type | tuple[type, ...]) -> bool:
    """Unlike `isinstance`, this does not ask a proxy for its `__class__`."""
    return issubclass(type(value), kinds)


def members(owner: Any) -> dict[str, Any]:
    if is_a(owner, types.ModuleType):
        return dict(vars(owner))
    found: dict[str, Any] = {}
    if is_a(owner, type):
        for base in reversed(owner.__mro__):
            found.update(vars(base))
    return found


def describe(value: Any) -> dict[str, str]:
    if is_a(value, (staticmethod, classmethod)):
        value = value.__func__
    if is_a(value, types.ModuleType):
        return documented("module", vars(value).get("__doc__"))
    if is_a(value, type):
        return documented("class", vars(value).get("__doc__"))
    if is_a(value, _PROPERTIES):
        return documented("property", value.__doc__)
    if not is_a(value, _FUNCTIONS):
        return {"kind": "value", "summary": type(value).__name__}
    item = documented("function", value.__doc__)
    with contextlib.suppress(TypeError, ValueError):
        item.setdefault("signature", _signature(value))
    return item


def documented(kind: str, doc: Any) -> dict[str, str]:
    """Read a docstring. A compiled function's opens with its signature, for Sphinx."""
    item = {"kind": kind}
    text = doc.strip() if type(doc) is str else ""
    if text.startswith(".. "):
        head, _, text = text.partition("\n")
        if "(" in head:
            item["signature"] = head[head.index("(") :].strip()
    summary = " ".join(text.strip().partition("\n\n")[0].split())
    if summary:
        item["summary"] = summary[:_SUMMARY_CHARACTERS]
    return item


class _Elided:
    """Stands for a default whose `repr` is someone's code."""

    def __repr__(self) -> str:
        return "..."


def _signature(function: Any) -> str:
    signature = inspect.signature(function)
    plain = (type(None), bool, int, float, str, bytes)
    parameters = [
        parameter
        if parameter.default is parameter.empty or type(parameter.default) in plain
        else parameter.replace(default=_Elided())
        for parameter in signature.parameters.values()
    ]
    return str(signature.replace(parameters=parameters))
