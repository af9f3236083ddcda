"""Export texture sets as images."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import _substance_painter_texture as skill
from dcc_skills_common import errors, staging
from dcc_skills_substance_painter import projects
from substance_painter import export as exporter
from substance_painter import project

# A preset's own depth may be one that these formats lack.
_DEPTHS = {"jpeg": "8", "tga": "8", "exr": "16f"}


def export(
    *,
    folder: str,
    preset: skill.Name,
    texture_sets: list[skill.Name] | None,
    format: skill.ExportFormat | None,
    bit_depth: skill.ExportBitDepth | None,
    size: int | None,
    padding: skill.ExportPadding,
    dilation: int,
    overwrite: bool,
) -> skill.ExportResult:
    """Export all of the preset's images, or none."""
    stacks, presets = _stacks(texture_sets), projects.presets()
    if preset not in presets:
        raise errors.unknown("export preset", preset, presets)
    if project.is_busy():
        raise skill.OperationError("Painter is busy; try again soon", "host_busy")
    chosen = {
        "fileFormat": format,
        "bitDepth": bit_depth or _DEPTHS.get(format or ""),
        "sizeLog2": size and size.bit_length() - 1,
        "paddingAlgorithm": padding,
        "dilationDistance": dilation,
    }
    parameters = {key: value for key, value in chosen.items() if value is not None}
    config = {
        "exportShaderParams": False,
        "defaultExportPreset": presets[preset],
        "exportList": [{"rootPath": stack} for stack in stacks],
        "exportParameters": [{"parameters": parameters}],
    }
    try:
        _require_free(Path(folder), config, overwrite)
        return _write(Path(folder), config, overwrite)
    except ValueError as error:
        raise skill.OperationError(f"Painter refuses the export: {error}") from error


def _stacks(names: list[str] | None) -> list[str]:
    known, paths = projects.texture_sets(), []
    for name in dict.fromkeys(names or known):
        if name not in known:
            raise errors.unknown("texture set", name, known)
        stacks = [stack.name() for stack in known[name].all_stacks()]
        paths += [f"{name}/{stack}" if stack else name for stack in stacks]
    return paths


def _require_free(folder: Path, config: dict[str, Any], overwrite: bool) -> None:
    """Refuse now what would be refused after minutes of work."""
    listed = exporter.list_project_textures({**config, "exportPath": folder.as_posix()})
    paths = [Path(path) for each in listed.values() for path in each]
    for path in paths:
        staging.require_free(path, overwrite)
    if len(set(paths)) < len(paths):
        message = "the preset gives two images the same name; export one set at a time"
        raise skill.OperationError(message)


def _write(folder: Path, config: dict[str, Any], overwrite: bool) -> skill.ExportResult:
    result: skill.ExportResult = {"textures": [], "side_files": []}

    def write(work: Path) -> None:
        done = exporter.export_project_textures(
            {**config, "exportPath": work.as_posix()}
        )
        if done.status == exporter.ExportStatus.Cancelled:
            raise skill.OperationError("the user cancelled the export", "cancelled")
        if not any(done.textures.values()):
            raise skill.OperationError(f"Painter exported no image: {done.message}")
        if done.status == exporter.ExportStatus.Warning:
            result["warning"] = done.message
        result["textures"] = [
            {
                "file_path": str(folder / path.relative_to(work.resolve())),
                "texture_set": texture_set,
                "stack": stack,
                "bytes": path.stat().st_size,
            }
            for (texture_set, stack), paths in sorted(done.textures.items())
            for path in sorted(Path(each).resolve() for each in paths)
        ]

    written = staging.write_all(folder, write, overwrite)
    images = {texture["file_path"] for texture in result["textures"]}
    result["side_files"] = [str(path) for path in written if str(path) not in images]
    return result


if __name__ == "__main__":
    skill.run(export)
