"""What the build makes: the command, each host's bridge, and the generated catalog."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"


def build():
    """Give the command's path, after cargo has brought it up to date."""
    command = ["cargo", "build", "--quiet", "--package", "dcc-skills"]
    said = subprocess.check_output([*command, "--message-format=json"], cwd=ROOT)
    programs = [json.loads(line).get("executable") for line in said.splitlines()]
    return next(filter(None, programs))


@functools.cache
def _scratch():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Path(folder).resolve()


def _cli(*arguments):
    return subprocess.check_output(
        [os.environ["DCC_SKILLS_BINARY"], *arguments],
        cwd=_scratch(),
        env={**os.environ, "DCC_SKILLS_HOME": str(_scratch() / "home")},
        encoding="utf-8",
    )


@functools.cache
def bridge(host):
    return Path(_cli("bridge", "--host", host).strip())


@functools.cache
def catalog():
    folder = shutil.copytree(ROOT / "ops" / "catalog", _scratch() / "catalog")
    _cli("generate", "--force", "--project", folder)
    return folder
