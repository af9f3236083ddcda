"""Write a snapshot: plain arrays, then JSON that points into them."""

from __future__ import annotations

import json
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from dcc_skills_runtime import OperationError

from . import staging

SAMPLES = 32
_MAGIC = b"dcc-skills snapshot 1\n"


class Arrays:
    """The part of a snapshot that comes before its JSON."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def add(self, values: array[Any] | bytes) -> list[int]:
        """Write numbers of four bytes, or bytes, and give their start and length."""
        return [self._file.tell(), self._file.write(values)]


Describe = Callable[[Arrays], "dict[str, Any]"]


def write(file_path: str | Path, describe: Describe, overwrite: bool) -> str:
    """Write what `describe` gives, whole or not at all."""
    if Path(file_path).suffix.lower() != ".dccscene":
        raise OperationError(f"{file_path} must end in .dccscene", "invalid_params")

    def fill(path: Path) -> None:
        with path.open("wb") as file:
            file.write(_MAGIC)
            contents = describe(Arrays(file))
            start = file.tell()
            file.write(json.dumps(contents).encode() + start.to_bytes(8, "little"))

    staging.write(Path(file_path), fill, overwrite)
    return str(file_path)


def write_each(
    files: list[str], folder: str, describe: Callable[[str, Arrays], dict[str, Any]]
) -> list[Any]:
    """Write a snapshot of each file, and say what became of it."""

    def one(number: int, file: str) -> dict[str, str]:
        path = Path(folder, f"{number}.dccscene")
        try:
            return {"snapshot": write(path, lambda it: describe(file, it), False)}
        except OperationError as error:
            return {"error": str(error)}

    return [one(number, file) for number, file in enumerate(files)]
