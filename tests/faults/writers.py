"""The commands that write, each with a tree that gives it work to do."""

import shutil

import built
from trees import SETTINGS, cli, write


def manifest(name, operation):
    return (
        f"name: {name}\ndescription: A.\nhosts: [blender]\n"
        f"operations:\n  {operation}: {{description: Go., effect: read}}\n"
    )


def generate(root):
    """Files are to be created, updated and removed, beside scripts of the user's."""
    old = {f"ops/{name}.yaml": manifest(name, "go") for name in ("kept", "gone")}
    write(root, {"dcc-skills.yaml": SETTINGS, **old})
    assert cli(root, "generate").returncode == 0
    (root / "ops/gone.yaml").unlink()
    write(root, {"ops/kept.yaml": manifest("kept", "stop")})
    # More is written than is removed, or a full disk would have room.
    write(root, {"ops/new.yaml": manifest("new", "go")})
    return "generate"


def fix(root):
    """Each file is repaired in one pass, so it is whole only as it was or will be."""
    shutil.copytree(built.FIXTURES / "checks/frontmatter/tree", root / "skills")
    return "check --fix"


def adopt(root):
    shutil.copytree(built.FIXTURES / "handwritten/src", root / "src")
    return "adopt src"


def sync(root):
    files = {
        ".cursor/mcp.json": '// Mine.\n{"mcpServers": {"a": {"command": "a"}}}\n',
        ".codex/config.toml": "# Mine.\nmodel = 'o3'\n",
    }
    write(root, files)
    return "config sync --host blender"


WRITERS = [generate, fix, adopt, sync]
