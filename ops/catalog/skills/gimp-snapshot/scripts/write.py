"""Write an image's size and its tree of layers."""

from __future__ import annotations

from typing import Any

import _gimp_snapshot as skill
from dcc_skills_common import snapshot
from dcc_skills_gimp import images
from dcc_skills_runtime import gimp_assets


def of_scene(*, file_path: str, overwrite: bool) -> skill.OfSceneResult:
    """Write the newest image."""
    image = images.find(None)
    return {"file_path": snapshot.write(file_path, lambda _: _tree(image), overwrite)}


def of_imports(*, files: list[str], folder: str) -> skill.OfImportsResult:
    """Write each file as GIMP opens it."""

    def describe(file: str, _: snapshot.Arrays) -> dict[str, Any]:
        with gimp_assets.imported(file, file.rpartition(".")[2].lower()) as image:
            return _tree(image)

    return {"imports": snapshot.write_each(files, folder, describe)}


def _tree(image: Any) -> dict[str, Any]:
    layers = list(gimp_assets.all_layers(image))
    numbers = {layer.get_id(): number for number, layer in enumerate(layers)}
    nodes = [
        {
            "name": layer.get_name(),
            "role": "group" if layer.is_group() else "layer",
            "parent": layer.get_parent() and numbers[layer.get_parent().get_id()],
        }
        for layer in layers
    ]
    canvas = [image.get_width(), image.get_height()]
    return {"scene": {"holder": {"title": "GIMP"}, "canvas": canvas, "nodes": nodes}}


if __name__ == "__main__":
    skill.run(of_scene, of_imports)
