"""Point an exported file at side files that go into a subfolder."""

from __future__ import annotations

import json
import posixpath
import shutil
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote, unquote


def add_prefix(main: Path, names: Collection[str], prefix: str) -> bool:
    """Put `prefix` before each reference to a side file, or say that it cannot be done.

    The side files move together, so their references to each other stay true.
    """
    if main.suffix == ".gltf":
        _in_gltf(main, names, prefix)
    elif main.suffix == ".obj":
        _in_obj(main, names, prefix)
    else:
        return main.suffix in (".usd", ".usda", ".usdc") and _in_usd(main, prefix)
    return True


def _in_gltf(main: Path, names: Collection[str], prefix: str) -> None:
    document = json.loads(main.read_bytes())
    for item in (*document.get("buffers", ()), *document.get("images", ())):
        uri = item.get("uri", "")
        # Some exporters leave a name unescaped.
        for name in map(posixpath.normpath, (unquote(uri), uri)):
            if name in names:
                item["uri"] = quote(prefix + name)
                break
    main.write_text(json.dumps(document, indent="\t") + "\n", "utf-8")


def _in_obj(main: Path, names: Collection[str], prefix: str) -> None:
    known = {name.encode() for name in names}
    draft = main.with_name(f".{main.name}")
    with main.open("rb") as lines, draft.open("wb") as out:
        for line in lines:
            if line.startswith(b"mtllib ") and line[7:].strip() in known:
                line = b"mtllib " + prefix.encode() + line[7:].lstrip()
            out.write(line)
    shutil.move(str(draft), main)


def _in_usd(main: Path, prefix: str) -> bool:
    try:
        from pxr import Sdf, UsdUtils  # type: ignore[import-not-found, import-untyped, unused-ignore]
    except ImportError:
        return False

    def moved(path: str) -> str:
        # Not by the list of names, since one path stands for all of a UDIM's tiles.
        is_beside = path.startswith("./")
        return f"./{prefix}{path[2:]}" if is_beside else path

    layer = Sdf.Layer.FindOrOpen(str(main))
    UsdUtils.ModifyAssetPaths(layer, moved)
    return bool(layer.Save())
