"""Which files beside an export are its own, and where new ones meet no one else's.

A hidden record beside the export lists them with their hashes, so it moves with the
folder: `.hero.gltf.side-files` holds `{"hero.bin": "<SHA-256>"}`.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path


def record_of(target: Path) -> Path:
    """Give the path of an export's record."""
    return target.with_name(f".{target.name}.side-files")


def describe(sides: Mapping[str, Path]) -> str:
    """Give the record's text, for files by their names from the export's folder."""
    hashes = {name: _hash(path) for name, path in sides.items()}
    return json.dumps(hashes, indent=2) + "\n"


def replaceable(target: Path) -> list[Path]:
    """Give the record, and the side files that are still as it lists them."""
    record = record_of(target)
    if not (record.is_file() or record.is_symlink()):
        return []
    try:
        # An export that is gone may have been renamed, and still use its side files.
        listed = dict(json.loads(record.read_bytes())) if target.is_file() else {}
    except (OSError, TypeError, ValueError):
        listed = {}
    places = {target.parent / str(name): digest for name, digest in listed.items()}
    return [record] + [
        place
        for place, digest in places.items()
        if place != target
        and place.is_file()
        and not is_behind_link(place, target.parent)
        and not is_read_only(place)
        and _hash(place) == digest
    ]


def free_prefix(target: Path, names: Collection[str], ours: Collection[Path]) -> str:
    """Give "" if the side files can lie beside the export, or else such as `a_files/`."""
    numbered = (f"{target.stem}_files_{number}/" for number in itertools.count(2))
    return next(
        prefix
        for prefix in itertools.chain(["", f"{target.stem}_files/"], numbered)
        if not first_taken(target, (prefix + name for name in names), ours)
    )


def first_taken(
    target: Path, names: Iterable[str], ours: Collection[Path]
) -> Path | None:
    """Give a side file's place at which something else is in the way."""
    folder = target.parent
    for name in names:
        place = folder / name
        way = [folder / each for each in Path(name).parents if each.name]
        if (
            (os.path.lexists(place) and place not in ours)
            or is_behind_link(place, folder)
            or any(each.is_file() for each in way)
        ):
            return place
    return None


def is_behind_link(place: Path, folder: Path) -> bool:
    """Say whether a path from a folder is a link, passes one, or leaves the folder."""
    if folder not in place.parents:
        return True
    direct = Path(os.path.realpath(folder), place.relative_to(folder))
    return place.is_symlink() or Path(os.path.realpath(place)) != direct


def is_read_only(path: Path) -> bool:
    """Say whether a file is protected. A rename would not heed that, nor does root."""
    if not path.is_file():
        return False
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _hash(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(lambda: file.read(2**20), b""):
            digest.update(block)
    return digest.hexdigest()
