"""Gives an exported glTF's materials the values that its exporter missed behind nodes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import shading


def restore(document: Any, materials: Iterable[Any]) -> None:
    """Write each value that is one plain number or colour in Blender."""
    by_name = {material.name: material for material in materials}
    for entry in document.get("materials", ()):
        # Godot takes the defaults only from this, even when it is empty.
        pbr = entry.setdefault("pbrMetallicRoughness", {})
        material = by_name.get(entry.get("name"))
        inputs = shading.inputs_of(material) if material else {}
        values = {
            slot: it.value
            for slot, it in inputs.items()
            if it.value and min(it.value) >= 0 and max(it.value) <= 1
        }
        if "base_color" in values:
            alpha = pbr.get("baseColorFactor", [1])[-1]
            pbr["baseColorFactor"] = [*values["base_color"], alpha]
        for slot in (it for it in ("metallic", "roughness") if it in values):
            pbr[f"{slot}Factor"] = values[slot][0]
        if "emission" in values and "KHR_materials_emissive_strength" not in entry.get(
            "extensions", ()
        ):
            entry["emissiveFactor"] = values["emission"]
