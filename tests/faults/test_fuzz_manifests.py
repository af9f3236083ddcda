"""Seeded manifests, frontmatter, types and patterns, through the commands."""

import ast
import json
import re
import shutil
import warnings

import built
import pytest
import yaml
from seeded import altered, damaged, seeds
from trees import SETTINGS, capped, snapshot, write

SYNTAX = [
    *(b": ", b"- ", b"? ", b"&a ", b"*a", b"<<: ", b"!!set ", b"---\n", b"...\n", b"|"),
    *(b"[", b"]", b"{", b"}", b",", b"'", b'"', b"#", b"\t", b"\r", b"\n", b"\n  "),
    *(text.encode() for text in "é🙂\x85\u2028\ufeff"),
]
SKILL = built.FIXTURES / "handwritten/src/studio_nuke/skills/nuke-comp"
FRONTMATTER = re.compile(r"(?s)(---\n)(.*?)(---\n.*)")


def spoil(rng, path):
    """Damage a file's text, or its values, which gets further than the parser."""
    text = path.read_text("utf-8")
    if rng.random() < 0.4:
        path.write_bytes(damaged(rng, text.encode(), SYNTAX))
        return
    head, body, tail = (
        FRONTMATTER.match(text).groups() if path.suffix == ".md" else ("", text, "")
    )
    body = yaml.safe_dump(altered(rng, yaml.safe_load(body)), sort_keys=False)
    path.write_text(head + body + tail, "utf-8")


def survive(root, command):
    ran = capped(root, command)
    assert ran.returncode in (0, 1, 2), (command, root, ran.stdout[-2000:])
    assert "panicked at" not in ran.stdout, (command, root, ran.stdout[-2000:])
    return ran.returncode == 0


def assert_generated_well(root):
    assert survive(root, "generate --check"), root
    for path in root.glob("skills/*/scripts/_*.py"):
        ast.parse(path.read_bytes(), path)
    for path in root.glob("skills/*/tools.yaml"):
        yaml.safe_load(path.read_bytes())


def test_a_manifest_generates_or_nothing_is_written(tmp_path):
    clean, outcomes = tmp_path / "clean", set()
    props = (built.FIXTURES / "sample/ops/props.yaml").read_bytes()
    write(clean, {"dcc-skills.yaml": SETTINGS, "ops/props.yaml": props})
    for number, rng in enumerate(seeds(15)):
        root = shutil.copytree(clean, tmp_path / str(number))
        spoil(rng, root / ("ops/props.yaml" if number % 10 else "dcc-skills.yaml"))
        before = snapshot(root)
        is_sound = survive(root, "generate")
        outcomes.add(is_sound)
        if is_sound:
            assert_generated_well(root)
        else:
            assert snapshot(root) == before, root
        assert is_sound or not survive(root, "check"), root
        survive(root, "breaking --against ../clean")
        shutil.rmtree(root)
    assert outcomes == {True, False}


def test_a_skill_is_adopted_or_left_as_it_was(tmp_path):
    clean, outcomes = tmp_path / "clean", set()
    shutil.copytree(SKILL, clean / "skills/nuke-comp")
    for number, rng in enumerate(seeds(15)):
        root = shutil.copytree(clean, tmp_path / str(number))
        spoil(rng, root / "skills/nuke-comp" / rng.choice(["SKILL.md", "tools.yaml"]))
        survive(root, "breaking --against ../clean")
        survive(root, "check --fix")
        before = snapshot(root)
        is_adopted = survive(root, "adopt skills")
        outcomes.add(is_adopted)
        if not is_adopted:
            assert snapshot(root) == before, root
        elif snapshot(root) != before:
            assert_generated_well(root)
        shutil.rmtree(root)
    assert outcomes == {True, False}


def accepted(root, key, texts, **field):
    """Declare a parameter for each text, one to a line, and give those that pass."""
    head = "name: a\ndescription: A.\nhosts: [maya]\noperations:\n go:\n"
    head += "  description: Go.\n  effect: read\n  params:\n"
    fields = (json.dumps({**field, key: text}, ensure_ascii=False) for text in texts)
    lines = "".join(f"   a{at}: {text}\n" for at, text in enumerate(fields))
    write(root, {"dcc-skills.yaml": SETTINGS, "ops/a.yaml": head + lines})
    findings = json.loads(capped(root, "generate --check --json").stdout)["findings"]
    refused = {finding["line"] - head.count("\n") - 1 for finding in findings}
    return {text for at, text in enumerate(texts) if at not in refused}


def is_type(text):
    generic = re.fullmatch(r" *(?:list|map) *<(.*)> *", text)
    plain = ("string", "vec3", "list", "map")
    return is_type(generic[1]) if generic else text.strip() in plain


def test_a_type_is_accepted_when_it_follows_the_grammar(tmp_path):
    pieces = ["list<", "map <", "list", "string", "vec3", "<", ">", ">", " ", "é", ","]
    for rng in seeds(1):
        texts = ["".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(900)]
        assert accepted(tmp_path, "type", texts) == set(filter(is_type, texts))


@pytest.mark.parametrize("around", ["%s", "[%s]", "(%s)+"])
def test_python_takes_every_pattern_that_is_accepted(tmp_path, around):
    longer = r"\d \W \s \b \- \] \\ \x41 \u00e9 \1 (?: (?= (?! (?i) {2} {1,} {,2}"
    pieces = [*"aaéz-^$.|*+?()[]{},&~ #", *longer.split()]
    for rng in seeds(1):
        middles = (
            "".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(400)
        )
        texts = [around % middle for middle in middles]
        passed = accepted(tmp_path, "pattern", texts, type="string")
        assert 0 < len(passed) < len(set(texts))
        # Python warns of what a later version will read in another way.
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            for text in passed:
                re.compile(text, re.ASCII)
