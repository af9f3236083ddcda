"""Scratch trees, and dcc-skills run in them."""

import os
import subprocess

SETTINGS = "version: 1\nname: case\n"
# Only a failing test waits this long.
PATIENCE = 120


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )


def snapshot(root):
    """Give each file's bytes, and None for each folder."""
    return {
        str(path.relative_to(root)): path.read_bytes() if path.is_file() else None
        for path in root.rglob("*")
    }


def cli(root, arguments, under=()):
    """Run dcc-skills for a user whose home is `root`, as the last words of `under`."""
    binary = os.path.abspath(os.environ["DCC_SKILLS_BINARY"])
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(root),
        "DCC_SKILLS_HOME": str(root.with_name("state")),
    }
    return subprocess.run(
        [*map(str, under), binary, *arguments.split()],
        cwd=root,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=PATIENCE,
        check=False,
    )


def capped(root, arguments):
    """Run it with 512 MiB of data and 10 s of CPU time."""
    caps = 'ulimit -d 524288 && ulimit -t 10 && ulimit -c 0 && exec "$@"'
    return cli(root, arguments, under=["sh", "-c", caps, "sh"])
