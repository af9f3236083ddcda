"""3ds Max 2022 and later, with a window or under 3dsmaxbatch."""

# The module is named by the host's id, and is only ever imported by that string.
from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

import pymxs  # type: ignore[import-not-found, unused-ignore]

from .. import qt
from ..adapter import Adapter
from ..introspection import is_a

rt = pymxs.runtime

_INTERVAL_MS = 20
_REPLACING_EVENTS = ("filePreOpen", "systemPreNew", "systemPreReset")
# As `apropos` prints a global: `abs (const Generic): abs()`.
_GLOBAL = re.compile(r"^(\w+) \((?:const |system )?(\w+)\):", re.MULTILINE)
# As `showInterface` prints them: `<bool>Load <string>path` and `.size : float : Read`.
_METHOD = re.compile(r"^\s+<([^>]+)>(\w+)(.*)", re.MULTILINE)
_PROPERTY = re.compile(r"^\s+\.(\w+) : (.*)", re.MULTILINE)
_KINDS = {
    **dict.fromkeys(("Primitive", "MappedPrimitive", "MAXScriptFunction"), "function"),
    **dict.fromkeys(("Generic", "MappedGeneric", "NodeGeneric"), "function"),
    **dict.fromkeys(("Class", "MAXClass", "MAXSuperClass"), "class"),
    **dict.fromkeys(("StructDef", "Interface"), "module"),
}


class _Member(NamedTuple):
    """Stands for something in MAXScript, where reading a global may run code."""

    name: str
    item: dict[str, str]


class Host(Adapter):
    version = str(rt.maxVersion()[7])
    gui = not rt.maxOps.isInNonInteractiveMode()
    roots = ("pymxs",)

    def attach(self, pump: Callable[[], bool]) -> None:
        def tick() -> None:
            # In mid-drag, a call would join the user's undo step, or be cancelled with it.
            if not rt.theHold.Holding():
                pump()

        qt.every(_INTERVAL_MS, tick)

    @contextlib.contextmanager
    def change(self, label: str) -> Iterator[None]:
        # `pymxs.undo` would swallow an exception, and take back what the block did.
        replaced = False

        def accept() -> None:
            if not replaced and rt.theHold.Holding():
                rt.theHold.Accept(label)

        def replacing() -> None:
            nonlocal replaced
            # The step refers to the old scene's nodes, so it must end before they go.
            accept()
            replaced = True

        owner = rt.Name("dcc_skills_change")
        for event in _REPLACING_EVENTS:
            rt.callbacks.addScript(rt.Name(event), replacing, id=owner)
        rt.theHold.Begin()
        try:
            yield
        finally:
            rt.callbacks.removeScripts(id=owner)
            accept()
            if not replaced and not self.is_verifier(label):
                rt.setSaveRequired(True)
            if self.gui:
                rt.redrawViews()

    def documents(self) -> list[str]:
        return [rt.maxFilePath + rt.maxFileName] if rt.maxFileName else []

    def members(self, owner: Any) -> dict[str, Any]:
        if owner is pymxs:
            return {**super().members(owner), "runtime": _globals()}
        if is_a(owner, _Member):
            return {member.name: member for member in _inside(owner)}
        return super().members(owner)

    def describe(self, value: Any) -> dict[str, str]:
        return value.item if is_a(value, _Member) else super().describe(value)


def _globals() -> ModuleType:
    """Give `pymxs.runtime` as a module, so that a search goes into it."""
    module = ModuleType("pymxs.runtime", "MAXScript's globals.")
    for name, class_name in _GLOBAL.findall(_printed(rt.apropos, "")):
        item = {"kind": _KINDS.get(class_name, "value"), "summary": class_name}
        vars(module)[name] = _Member(name, item)
    return module


def _inside(owner: _Member) -> Iterator[_Member]:
    if owner.item["kind"] != "module":
        return
    value = getattr(rt, owner.name)
    if owner.item["summary"] == "StructDef":
        for name in rt.getPropNames(value):
            yield _Member(str(name), {"kind": "value", "summary": "struct member"})
        return
    text = _printed(rt.showInterface, value)
    for name, summary in _PROPERTY.findall(text):
        yield _Member(name, {"kind": "property", "summary": summary.strip()})
    for result, name, arguments in _METHOD.findall(text):
        signature = f"({arguments.strip().strip('()')}) -> {result}"
        yield _Member(name, {"kind": "function", "signature": signature})


def _printed(function: Any, argument: Any) -> str:
    stream = rt.StringStream("")
    function(argument, to=stream)
    # The text is quoted, after the name of the stream's class.
    return str(stream).partition('"')[2][:-1]
