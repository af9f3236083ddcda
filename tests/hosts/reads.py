"""Every call that must leave a host's scene as it was, listed from the product itself.

    @pytest.mark.parametrize("read", reads.of("godot"), ids=str)
    def test_godot_is_left_alone(busy, read, tmp_path):
        before = fingerprint(busy)
        read.call(busy, tmp_path, sample=lambda extension: samples / f"a.{extension}")
        assert fingerprint(busy) == before

A read takes the parameters of its first example, so the scene needs what the examples
name, such as an object `Crate`.
"""

from __future__ import annotations

import functools
import json
import re
import tempfile
from dataclasses import dataclass, field

import support
import yaml


@dataclass(frozen=True)
class Read:
    """A `read` operation, or an export or a verifier in one format."""

    kind: str
    key: str
    params: dict = field(default_factory=dict)
    required: tuple = ()
    extension: str | None = None

    def __str__(self):
        return f"{self.key}-{self.extension}" if self.kind == "export" else self.key

    def call(self, client, folder, *, sample=None, **params):
        """Give the result, or raise `support.Refused`.

        An export writes into `folder`, and a verifier reads `sample(extension)`.
        """
        params, project = {**self.params, **params}, support.CATALOG
        if self.kind == "export":
            params.setdefault("file_path", str(folder / f"export.{self.extension}"))
        elif self.kind == "verifier":
            params.setdefault("file_path", str(sample(self.extension)))
            project = verifier(client, self.extension)
        missing = [name for name in self.required if name not in params]
        assert not missing, f"{self.key} needs an example that gives {missing}"
        return client.call(self.key, project=project, **params)


@functools.cache
def of(host):
    """Give a host's reads, exports and verifiers."""
    with tempfile.TemporaryDirectory() as folder:
        client = support.Client(host, folder)
        flags = ["--host", host, "--project", support.CATALOG, "--json"]
        operations = json.loads(client.cli("catalog", *flags).stdout)["operations"]
        flags = ["--producer", host, "--verifier", host, "--format", "none"]
        refusal = client.cli("verify", *flags).stderr
    formats = re.findall(r"`(\w+)`", refusal.partition("expected")[2])
    assert formats, refusal
    found = [each for operation in operations for each in _reads_in(operation)]
    assert found, f"{host} has no read"
    for name in formats:
        key = f"{name}_verifier.import_and_inspect"
        found.append(Read("verifier", key, extension=name))
    return found


def verifier(client, extension):
    """Give a project that holds the verifier which `dcc-skills new` writes."""
    project = client.folder / "verifiers" / extension
    if not project.exists():
        project.mkdir(parents=True)
        name = f"{client.host}-{extension}-verifier"
        done = client.cli("new", name, "--project", project)
        assert done.returncode == 0, done.stderr
    return project


def peek(client, module):
    """Give a project whose read `peek.at` evaluates `code` among a module's names."""
    project = client.folder / "peek"
    scripts = project / f"skills/{client.host}-peek/scripts"
    scripts.mkdir(parents=True)
    (project / "ops").mkdir()
    (project / "dcc-skills.yaml").write_text("version: 1\nname: peek\n")
    (project / "ops/peek.yaml").write_text(
        f"name: peek\ndescription: Tests.\nhosts: [{client.host}]\noperations:\n"
        "  at: {description: Look., effect: read, params: {code: string}}\n"
    )
    (scripts / "at.py").write_text(
        f"import runpy\nNAMES = runpy.run_path({str(module)!r})\n"
        "def at(*, code):\n    return {'value': eval(code, NAMES)}\n"
    )
    assert client.cli("generate", "--project", project).returncode == 0
    return project


def _reads_in(operation):
    key = operation["key"]
    required = tuple(operation["input_schema"].get("required", ()))
    example = _first_example(operation["host"], key)
    if operation["effect"] == "read":
        return [Read("read", key, example, required)]
    if "export" not in key and "side_files" not in json.dumps(operation):
        return []
    listed = re.search(r"extension names: ([^.]+)", operation["description"])
    extensions = re.split(", | or ", listed[1]) if listed else []
    extensions = extensions or re.findall(r"\.(\w+)$", example.get("file_path", ""))
    assert extensions, f"{key} needs an example whose `file_path` has an extension"
    params = {k: v for k, v in example.items() if k in required and k != "file_path"}
    return [Read("export", key, params, required, each) for each in extensions]


def _first_example(host, key):
    skill, name = key.split(".")
    manifest = (support.CATALOG / "ops" / f"{skill}.yaml").read_text("utf-8")
    for example in yaml.safe_load(manifest)["operations"][name].get("examples", ()):
        if host in example.get("hosts", [host]):
            return example.get("params", {})
    return {}
