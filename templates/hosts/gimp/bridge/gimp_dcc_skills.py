#!/usr/bin/env python3
"""The plug-in that starts the bridge with GIMP's window.

GIMP finds it, if it is executable, in a folder `plug-ins/gimp_dcc_skills/` that also
holds `dcc_skills_bridge/`.
"""

from __future__ import annotations

import sys
import time
from typing import Any

import dcc_skills_bridge
import gi  # type: ignore[import-not-found, unused-ignore]

gi.require_version("Gimp", "3.0")
from gi.repository import Gimp, GLib  # type: ignore[import-not-found, unused-ignore]


class DccSkills(Gimp.PlugIn):  # type: ignore[misc]
    _bridge: dcc_skills_bridge.Bridge | None = None

    def do_set_i18n(self, _: str) -> bool:
        return False

    def do_query_procedures(self) -> list[str]:
        return ["dcc-skills-bridge"]

    def do_create_procedure(self, name: str) -> Any:
        # GIMP starts a persistent procedure that has no arguments by itself.
        kind = Gimp.PDBProcType.PERSISTENT
        procedure = Gimp.Procedure.new(self, name, kind, self._run, None)
        procedure.set_documentation("Run operations for dcc-skills", None, None)
        return procedure

    def do_quit(self) -> None:
        # GIMP's library ends the process without Python's exit handlers.
        if self._bridge:
            self._bridge.stop()

    def _run(self, procedure: Any, *_: object) -> Any:
        procedure.persistent_ready()
        # A batch run is no session, and the launcher starts a bridge of its own.
        if Gimp.Display.name():
            _wait_for_window()
            self.persistent_enable()
            self._bridge = dcc_skills_bridge.start("gimp")
            GLib.MainLoop().run()
        return procedure.new_return_values(Gimp.PDBStatusType.SUCCESS, None)


def _wait_for_window() -> None:
    """Plug-ins start before GIMP can show an image. Till then it uses the console."""
    while Gimp.message_get_handler() == Gimp.MessageHandlerType.CONSOLE:
        time.sleep(0.1)


if __name__ == "__main__":
    Gimp.main(DccSkills.__gtype__, sys.argv)
