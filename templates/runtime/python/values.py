"""Python objects as plain JSON values."""

from __future__ import annotations

import dataclasses
import enum
import json
import math
import numbers
import os
from collections.abc import Hashable, Mapping
from typing import Any

MAX_DEPTH = 64


class Url(str):
    """A `path` such as `res://a.tscn`, which only the host's session can resolve."""

    __slots__ = ()


class MismatchError(Exception):
    """Why a value was refused, and where in it."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.at = ""

    def inside(self, step: str | int) -> MismatchError:
        """Note the field or the index that the problem lies under."""
        self.at = (f"[{step}]" if isinstance(step, int) else f".{step}") + self.at
        return self

    def explain(self, whole: str) -> str:
        """Give a sentence, where `whole` names the value that was checked."""
        subject = f"`{self.at[1:]}`" if self.at.startswith(".") else whole + self.at
        return f"{subject} {self}"


def plain(value: Any, depth: int = 0) -> Any:
    """Copy a value into JSON's types. A host's vectors and paths are welcome."""
    if depth > MAX_DEPTH:
        raise MismatchError(f"nests over the limit of {MAX_DEPTH} levels")
    # The usual cases first, since an abstract base class is slow to ask.
    kind = type(value)
    if (kind is float or kind is int) and -9e18 < value < 9e18:
        return value
    if value is None or kind is str or kind is bool:
        return value
    if kind is list:
        return [_part(index, item, depth) for index, item in enumerate(value)]
    if kind is dict:
        return _mapping(value, depth)
    if isinstance(value, enum.Enum):
        return plain(value.value, depth)
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    if isinstance(value, numbers.Integral):
        if int(value).bit_length() > 1023:
            raise MismatchError("must be a number that JSON readers can hold")
        return int(value)
    if isinstance(value, numbers.Real):
        if not math.isfinite(value):
            raise MismatchError(f"must be a finite number, not {value}")
        return float(value)
    if isinstance(value, Mapping):
        return _mapping(value, depth)
    return _converted(value, depth)


def is_plain(value: Any, depth: int = 0) -> bool:
    """Tell a list or a dict that has only JSON's types already."""
    if type(value) is dict and set(map(type, value)) <= {str}:
        value = value.values()
    elif type(value) is not list:
        return False
    for item in value:
        kind = type(item)
        if kind is float or kind is int:
            if not -9e18 < item < 9e18:
                return False
        elif item is None or kind is str or kind is bool:
            continue
        elif depth + 1 >= MAX_DEPTH or not is_plain(item, depth + 1):
            return False
    return True


def _mapping(value: Mapping[Any, Any], depth: int) -> dict[str, Any]:
    if not all(isinstance(key, str) for key in value):
        raise MismatchError("must have only strings as keys")
    return {key: _part(key, value[key], depth) for key in value}


def _converted(value: Any, depth: int) -> Any:
    kind = type(value)
    if hasattr(kind, "to_dict"):
        return plain(dict(value.to_dict()), depth)
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(value)]
        return plain({name: getattr(value, name) for name in names}, depth)
    if isinstance(value, (bytes, bytearray)):
        raise MismatchError("must be text, not bytes")
    if hasattr(kind, "tolist"):
        return plain(value.tolist(), depth)
    if hasattr(kind, "__len__") and hasattr(kind, "__getitem__"):
        return [_part(index, item, depth) for index, item in enumerate(value)]
    raise MismatchError(f"must be a JSON value, not a {kind.__name__}")


def _part(step: str | int, value: Any, depth: int) -> Any:
    try:
        return plain(value, depth + 1)
    except MismatchError as mismatch:
        raise mismatch.inside(step) from None


def canonical(value: Any) -> Hashable:
    """Give a key that is the same for equal JSON values: 1 is 1.0, and is not true."""
    if isinstance(value, list):
        return tuple(map(canonical, value))
    if isinstance(value, dict):
        return frozenset((key, canonical(item)) for key, item in value.items())
    return isinstance(value, bool), value


def brief(value: Any) -> str:
    """Give the start of a JSON value, for an error message."""
    if isinstance(value, (list, dict)):
        return "a list" if isinstance(value, list) else "an object"
    if isinstance(value, str) and len(value) > 40:
        value = value[:40] + "..."
    return json.dumps(value, ensure_ascii=False)
