"""The switches that a script still asks for when dcc-mcp-core runs it."""

from __future__ import annotations

import os

from .errors import OperationError

PREFIXES = ("DCC_SKILLS_", "TECH_CONNECTOR_MCP_")


def is_on(switch: str) -> bool:
    """Tell whether a switch is 1 in the environment."""
    return any(os.environ.get(prefix + switch) == "1" for prefix in PREFIXES)


def demand(key: str, switches: list[str]) -> None:
    """Refuse the call unless each switch is 1 in the environment."""
    missing = [f"{PREFIXES[0]}{switch}=1" for switch in switches if not is_on(switch)]
    if missing:
        message = f"{key} needs {' and '.join(missing)} in the server's environment"
        raise OperationError(message, "approval_required")
