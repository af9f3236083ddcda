"""What the launcher runs in a host. It blocks when headless, and returns in a GUI."""

from __future__ import annotations

import os
import sys


def main() -> None:
    host = os.environ.pop("DCC_SKILLS_BRIDGE_HOST", "")
    if not host:
        sys.exit("dcc-skills: set DCC_SKILLS_BRIDGE_HOST to the id of this host")
    # A host that runs a script does not put the script's folder on the path.
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path.insert(0, folder)
    try:
        import dcc_skills_bridge
    finally:
        sys.path.remove(folder)
    bridge = dcc_skills_bridge.start(host)
    if not bridge.adapter.gui:
        bridge.serve()


if __name__ == "__main__":
    main()
