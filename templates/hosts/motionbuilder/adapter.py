"""MotionBuilder 2022 and later: with a window, with `-batch`, or under mobupy."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import pyfbsdk as fb  # type: ignore[import-not-found, import-untyped, unused-ignore]

from ..adapter import Adapter
from ..introspection import documented, is_a

# Since 2025, mobupy leaves the module empty until this is done.
if not hasattr(fb, "FBApplication"):
    importlib.import_module("pyfbstandalone").initialize()

# The SDK can read the modified flag and cannot set it. So the bridge keeps its own
# as this attribute of `pyfbsdk`, and a body reads the two.
UNSAVED = "_dcc_skills_unsaved"
# Boost.Python opens a docstring with `Name( (FBModel)arg1, (object)arg2) -> bool :`.
_SIGNATURE = re.compile(r"\s*\w+\((.*)\)( -> \w+)")


class Host(Adapter):
    roots = ("pyfbsdk",)

    def __init__(self) -> None:
        # A callback lasts only as long as the wrapper that it was added to.
        self._system, self._application = fb.FBSystem(), fb.FBApplication()
        self._listeners: list[tuple[Any, Callable[..., object]]] = []
        self._replaced = False
        self.version = self._system.BuildVersion
        self.gui = self.has_window()

        setattr(fb, UNSAVED, False)
        self._listen(self._application.OnFileNewCompleted, self._note_load)
        self._listen(self._application.OnFileOpenCompleted, self._note_load)
        self._listen(self._application.OnFileSaveCompleted, self._note_save)
        # Callbacks that outlive the interpreter crash the application as it quits.
        self._listen(self._application.OnFileExit, self._detach)

    def attach(self, pump: Callable[[], bool]) -> None:
        self._listen(self._system.OnUIIdle, lambda *_: pump())

    @contextlib.contextmanager
    def change(self, label: str) -> Iterator[None]:
        self._replaced = False
        undo = fb.FBUndoManager()
        # Transactions are allowed only inside a callback of the user interface.
        opened = self.gui and not undo.TransactionIsOpen()
        opened = opened and undo.TransactionBegin(label)
        try:
            yield
        finally:
            if opened and undo.TransactionIsOpen():
                undo.TransactionEnd()
            if not self._replaced and not self.is_verifier(label):
                setattr(fb, UNSAVED, True)
                # An edit is the only way to make the application ask before it closes.
                if not self._application.IsSceneModified():
                    fb.FBModelNull("dcc_skills_change").FBDelete()

    def documents(self) -> list[str]:
        return [self._application.FBXFileName]

    def describe(self, value: Any) -> dict[str, str]:
        if is_a(value, staticmethod):
            value = value.__func__
        if type(value).__module__ != "Boost.Python" or is_a(value, type):
            return super().describe(value)
        found = _SIGNATURE.match(value.__doc__ or "")
        if not found:
            return documented("function", value.__doc__)
        return {"kind": "function", "signature": f"({found[1].strip()}){found[2]}"}

    @classmethod
    def has_window(cls) -> bool:
        # 2022 has no such property.
        state = getattr(fb.FBApplication(), "ApplicationState", None)
        if state is not None:
            return bool(state == state.kFBInteractive)
        return not os.path.basename(sys.executable).lower().startswith("mobupy")

    def _listen(self, event: Any, callback: Callable[..., object]) -> None:
        event.Add(callback)
        self._listeners.append((event, callback))

    def _detach(self, *_: object) -> None:
        while self._listeners:
            event, callback = self._listeners.pop()
            event.Remove(callback)

    def _note_load(self, *_: object) -> None:
        self._replaced = True
        setattr(fb, UNSAVED, False)

    def _note_save(self, *_: object) -> None:
        setattr(fb, UNSAVED, False)
