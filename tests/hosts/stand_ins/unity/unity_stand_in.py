"""Builds a program that takes Unity's arguments, and runs a project's C# under Mono.

Its classes follow Unity's scripting reference, and hold only what our code calls. The
open scene's objects do not outlast a domain reload, as they do in Unity. A test plays the
user by putting a file named `reload`, `quit` or `<scene>.open` in the project's folder.
"""

from __future__ import annotations

import functools
import shlex
import shutil
import subprocess
from pathlib import Path

import built

HERE = Path(__file__).resolve().parent
SKILLS = "Packages/dev.dcc-skills.bridge/Editor/Skills"
SERVE = ["-batchmode", "-executeMethod", "DccSkills.Bridge.Serve"]


@functools.cache
def program(folder: Path) -> Path:
    """Give the program. It keeps what it compiles in `folder`."""
    assembly, script = folder / "Unity.exe", folder / "Unity"
    folder.mkdir(exist_ok=True)
    flags = ["-langversion:7", "-warnaserror", f"-out:{assembly}"]
    subprocess.run(["mcs", *flags, *sorted(HERE.glob("*.cs"))], check=True)
    mono = shlex.join([shutil.which("mono") or "mono", str(assembly)])
    script.write_text(f'#!/bin/sh\nexec {mono} "$@"\n')
    script.chmod(0o755)
    return script


def install(target: Path, *projects: Path) -> Path:
    """Make a Unity project with the bridge and these projects' skills."""
    shutil.copytree(built.bridge("unity"), target)
    shutil.rmtree(target / SKILLS)
    for number, project in enumerate(projects):
        for source in project.rglob("*.cs"):
            copy = target / SKILLS / str(number) / source.relative_to(project)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
    return target
