"""The unit of an OBJ or Alembic file. Neither format has one, but Maya signs its own."""

from __future__ import annotations

import mmap
import re

_METRES = {
    b"millimeters": 0.001,
    b"centimeters": 0.01,
    b"inches": 0.0254,
    b"feet": 0.3048,
    b"yards": 0.9144,
}
_OBJ_HEAD = re.compile(rb"# This file uses (\w+) as units")
# AbcExport writes centimetres, whatever the working unit.
_ABC_WRITER = b"_ai_Application=Maya"


def of_file(path: str, file_format: str) -> float:
    """Give the unit in metres, which is 1 for a file that another program wrote."""
    with open(path, "rb") as file:
        if file_format == "obj":
            stated = _OBJ_HEAD.search(file.read(256))
            return _METRES.get(stated[1], 1.0) if stated else 1.0
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return 0.01 if content.rfind(_ABC_WRITER) >= 0 else 1.0
