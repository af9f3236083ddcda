"""The stated limits, under caps on memory and CPU time.

Those of the bridges are in tests/wire.
"""

import pytest
from trees import SETTINGS, capped, write

SKILL = """---
name: a
description: A.
metadata:
  dcc-mcp: {dcc: blender, tools: tools.yaml}
%s---
"""


def manifest(fields="a: string", description="A.", name="a", operation="go", rest=""):
    return (
        f"name: {name}\ndescription: {description}\nhosts: [blender]\noperations:\n"
        f"  {operation}:\n    description: Go.\n    effect: read\n"
        f"    params: {{{fields}}}\n{rest}"
    )


def pattern(text):
    return manifest(f"a: {{type: string, pattern: '{text}'}}")


def chain(length):
    links = (f"  T{n}: {{fields: {{a: T{n + 1}}}}}\n" for n in range(1, length))
    return manifest("a: T1", rest=f"types:\n{''.join(links)}  T{length}: string\n")


# The most that is allowed, an absurd amount, the refusal, and a manifest of a size.
MANIFESTS = {
    "list": (
        16,
        10**5,
        "limit of 16",
        lambda n: manifest(f"a: {'list<' * n}json{'>' * n}"),
    ),
    "named types": (32, 3000, "limit of 32", lambda n: chain(n - 1)),
    "fields": (
        1000,
        10_000,
        "1000 fields",
        lambda n: manifest(", ".join(f"a{at}: json" for at in range(n))),
    ),
    "description": (
        16 << 10,
        10**6,
        "limit of 16 KiB",
        lambda n: manifest(f"a: {{type: json, description: {'x' * n}}}"),
    ),
    "skill description": (
        1024,
        10**6,
        "1024 bytes",
        lambda n: manifest(description="x" * n),
    ),
    "pattern": (1024, 10**6, "limit of 1024 bytes", lambda n: pattern("x" * n)),
    "count": (1000, 10**30, "up to 1000", lambda n: pattern(f"x{{{n}}}")),
    "groups": (16, 500, "16", lambda n: pattern(f"{'(' * n}x{')' * n}")),
    "name": (64, 10**6, "64", lambda n: manifest(f"? {'x' * n} : json")),
    "tool name": (
        46,
        70,
        "46",
        lambda n: manifest(operation="x" * (n - len("blender_a_"))),
    ),
}
BOMB = "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
YAML = {
    "aliases": (f"a0: &a0 x\n{BOMB}", "16 MiB"),
    "aliases of nothing": (f"a0: &a0 []\n{BOMB}", "16 MiB"),
    "brackets": (f"a: {'[' * 10**5}\n", "64 levels"),
    "dashes": (f"a:\n{'- ' * 10**4}\n", "64 levels"),
    "size": (None, "4 MiB"),
}
DECLARED = SKILL % "  dcc-skills: {verifies: fbx}\n"
# The file, what stands around its YAML, and the commands that read it.
READERS = {
    "settings": ("dcc-skills.yaml", SETTINGS + "%s", ["generate", "check"]),
    "manifest": ("ops/a.yaml", "%s", ["generate", "check", "breaking --against ."]),
    "frontmatter": ("skills/a/SKILL.md", SKILL, ["check", "adopt skills"]),
    "declaration": ("skills/a/SKILL.md", DECLARED[:-4] + "%s---\n", ["generate"]),
    "tools": ("skills/a/tools.yaml", "%s", ["check --fix", "adopt skills"]),
}


def assert_refused(ran, words):
    assert ran.returncode in (1, 2), ran.stdout[-2000:]
    assert len(ran.stdout) < 20_000, ran.stdout[:2000]
    assert words in ran.stdout, ran.stdout[:2000]


def grow(path, size):
    """Make a file large without filling the disk."""
    with path.open("ab") as file:
        file.truncate(size)


@pytest.mark.parametrize("case", MANIFESTS)
def test_a_manifest_may_reach_a_limit_and_not_pass_it(tmp_path, case):
    most, absurd, words, make = MANIFESTS[case]
    for size in absurd, most + 1:
        write(tmp_path, {"dcc-skills.yaml": SETTINGS, "ops/a.yaml": make(size)})
        assert_refused(capped(tmp_path, "generate"), words)
    write(tmp_path, {"ops/a.yaml": make(most)})
    ran = capped(tmp_path, "generate")
    assert ran.returncode == 0, ran.stdout[:2000]


@pytest.mark.parametrize("case", YAML)
@pytest.mark.parametrize("reader", READERS)
def test_every_reader_of_yaml_has_its_limits(tmp_path, reader, case):
    (path, around, commands), (text, words) = READERS[reader], YAML[case]
    sound = {"skills/a/SKILL.md": SKILL % "", "skills/a/tools.yaml": "tools: []"}
    write(tmp_path, {"dcc-skills.yaml": SETTINGS, **sound})
    write(tmp_path, {path: around % (text or "")})
    if text is None:
        grow(tmp_path / path, 8 << 30)
    for command in commands:
        assert_refused(capped(tmp_path, command), words)


def test_a_value_nests_64_levels(tmp_path):
    rest = "types:\n  Tree: {fields: {a: {type: Tree, optional: true}}}\n"
    files = {"dcc-skills.yaml": SETTINGS, "ops/a.yaml": manifest("a: Tree", rest=rest)}
    write(tmp_path, files)
    assert capped(tmp_path, "generate").returncode == 0
    value = '{"a":' * 70 + "{}" + "}" * 70
    call = f"call --host blender a.go --params {value}"
    assert_refused(capped(tmp_path, call), "limit of 64")


def test_a_model_is_at_most_4_gib(tmp_path):
    grow(tmp_path / "a.stl", (4 << 30) + 1)
    assert_refused(capped(tmp_path, "inspect a.stl"), "limit of 4 GiB")


def test_a_model_that_memory_cannot_hold_is_refused(tmp_path):
    grow(tmp_path / "a.stl", 4 << 30)
    assert_refused(capped(tmp_path, "inspect a.stl"), "a.stl as stl: out of memory")


def test_fbx_nodes_nest_10000_deep(tmp_path):
    nodes = range(1, 10_100)
    models = "".join(f'Model: {n}, "Model::a", "Null" {{\n}}\n' for n in nodes)
    links = "".join(f'C: "OO",{n},{n - 1}\n' for n in nodes)
    head = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
    text = f"{head}Objects: {{\n{models}}}\nConnections: {{\n{links}}}\n"
    write(tmp_path, {"a.fbx": text})
    assert_refused(capped(tmp_path, "inspect a.fbx"), "10000 deep")
