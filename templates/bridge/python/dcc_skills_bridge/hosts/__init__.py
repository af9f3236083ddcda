"""One module for each host, named by its id, with a class `Host`."""

from __future__ import annotations

import importlib
import importlib.util

from ..adapter import Adapter


def adapter(host: str) -> Adapter:
    """Give the host's adapter, or the plain one if it has no module here."""
    return (find(host) or Adapter)()


def find(host: str) -> type[Adapter] | None:
    name = f"{__name__}.{host}"
    if "." in host or importlib.util.find_spec(name) is None:
        return None
    found: type[Adapter] = importlib.import_module(name).Host
    return found
