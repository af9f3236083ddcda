"""What a host's start-up hook calls.

It is outside the package, which must not be imported where `dcc-skills launch` brings
a copy of its own.
"""

from __future__ import annotations

import os
import sys
import traceback
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dcc_skills_bridge import Bridge

_bridge: Bridge | None = None


def start(host: str) -> None:
    """Start the bridge if the host has a window. A failure is printed, not raised."""
    global _bridge
    try:
        if _bridge is None and not _has_another_copy():
            _bridge = _in_window(host)
    except Exception:  # noqa: BLE001
        print("dcc-skills: the bridge did not start", file=sys.stderr)
        traceback.print_exc()


def stop() -> None:
    """End the session. `start` then begins a new one."""
    global _bridge
    if _bridge is not None:
        import dcc_skills_bridge

        _bridge.stop()
        _bridge = None
        dcc_skills_bridge.start.cache_clear()


def serve(host: str) -> None:
    """Be the main loop of a program that has none."""
    if not _has_another_copy():
        import dcc_skills_bridge

        dcc_skills_bridge.start(host).serve()


def _has_another_copy() -> bool:
    """The launcher's script may run before a hook or after it."""
    if os.environ.get("DCC_SKILLS_BRIDGE_HOST"):
        return True
    loaded = getattr(sys.modules.get("dcc_skills_bridge"), "__file__", None)
    if loaded is None:
        return False
    folder = os.path.dirname(os.path.dirname(loaded))
    return not os.path.samefile(folder, os.path.dirname(__file__))


def _in_window(host: str) -> Bridge | None:
    import dcc_skills_bridge
    from dcc_skills_bridge import hosts, qt

    known = hosts.find(host)
    if known is not None:
        return dcc_skills_bridge.start(host) if known.has_window() else None
    return dcc_skills_bridge.Bridge(host, qt.Host()) if qt.Host.has_window() else None
