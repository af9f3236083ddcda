"""`measure.py BINARY CORPUS [NAME...]`. The two sides take turns, and each gives a median."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import scenes
from client import Client

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
BINARY, CORPUS = (str(Path(path).resolve()) for path in sys.argv[1:3])
ROUNDS = 9
CALLS = 200

OPERATION = """  place_{number}:
    description: Place copies of an object.
    effect: scene
    params:
      source: {{type: string, minLength: 1}}
      count: {{type: integer, minimum: 1, maximum: {most}, default: 1}}
      at: {{type: vec3, optional: true}}
    returns:
      names: list<string>
"""
MACRO_ONLY = """/// Answer.
#[dcc_ops::dcc_operation(key = "tools.ping", effect = "read")]
fn ping() {}

fn main() -> std::process::ExitCode {
    dcc_ops::main(dcc_ops::operations![ping])
}
"""
LOOP = """
mkdir game; touch game/project.godot
for scene in 100/?.blend; do
  PATH=/usr/bin:/bin blender -b --factory-startup "$scene" --python-exit-code 1 \\
    --python-expr "import bpy; bpy.ops.export_scene.gltf(filepath='$PWD/game/${scene#*/}.glb')"
  godot --headless --path game --import
done
"""
USUAL_CRATES = """clap = { version = "4", features = ["derive"] }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"""


def report(work, pairs, unit, aim=None):
    ours, peers = (median(side) for side in zip(*pairs))
    ratio = ours / peers
    cells = [work, f"{ours:.4g} {unit}", f"{peers:.4g} {unit}", f"{ratio:.3g}×"]
    verdict = "" if aim is None else f"{aim}×" if ratio <= aim else f"{aim}×, missed"
    print(f"| {' | '.join(cells)} | {verdict} |", flush=True)


def whole_process(*command, status=0):
    """Give the seconds and the peak MiB."""
    with tempfile.NamedTemporaryFile("r") as log:
        began = time.perf_counter()
        timed = ["time", "--quiet", "--format=%M", f"--output={log.name}", *command]
        done = subprocess.run(timed, capture_output=True, check=False)
        took = time.perf_counter() - began
        assert done.returncode == status, done.stderr
        return took, int(log.read()) / 1024


@contextlib.contextmanager
def launched(host):
    command = [BINARY, "launch", "--host", host, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as launcher:
        try:
            assert launcher.stdout.readline(), f"{host} did not start"
            yield
        finally:
            launcher.terminate()


def sidecar():
    ours = [BINARY, "serve", "--host", "blender"]
    peer = [sys.executable, str(HERE / "fastmcp_peer.py")]
    starts, peaks, calls = [], [], []
    # Linux caches a file that was just written in large pieces, and counts each whole.
    with open(BINARY, "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    with launched("blender"):
        # Our calls of nine rounds take half a second in all.
        for _ in range(ROUNDS * 3):
            with Client(ours) as one, Client(peer) as other:
                sides = (one, "blender_scene_info"), (other, "tool_0")
                each = [[c.call_time(t) for _ in range(CALLS)] for c, t in sides]
                calls.append([median(times) * 1000 for times in each])
                starts.append([one.start_time * 1000, other.start_time * 1000])
                peaks.append([one.peak_mib(), other.peak_mib()])
    report("Sidecar start to first `tools/list`", starts, "ms", 0.005)
    report("Sidecar peak memory", peaks, "MiB", 0.15)
    report("`scene.info` into headless Blender", calls, "ms", 0.3)


def plan():
    os.environ["DCC_SKILLS_ALLOW_MUTATION"] = "1"
    edits = [{"name": "Crate", "location": [n, 0, 0]} for n in range(CALLS)]
    steps = [{"call": "object.set_transform", "params": edit} for edit in edits]
    for host in "blender", "godot":
        with launched(host), Client([BINARY, "serve", "--host", host]) as client:

            def took(tool, arguments, host=host, client=client):
                return client.call_time(f"{host}_{tool}", approved=True, **arguments)

            took("mesh_create_cube", {"name": "Crate"})
            pairs = [
                (
                    took("run_plan", {"steps": steps}) * 1000,
                    sum(took("object_set_transform", edit) for edit in edits) * 1000,
                )
                for _ in range(ROUNDS)
            ]
        report(f"A plan of 200 edits in headless {host.title()}", pairs, "ms", 0.333)


def edits():
    def show(place, count, scene):
        for what, pair in scene.edits().items():
            report(f"{what.title()} an object among {count:,}, {place}", [pair], "ms")

    os.environ["DCC_SKILLS_ALLOW_MUTATION"] = "1"
    root = scenes.project(BINARY)
    for count in 5000, 50000:
        with launched("blender"), scenes.Scene(BINARY, "blender", root) as scene:
            scene.took("bench.act", what="fill", count=count)
            show("in headless Blender", count, scene)
    game = root / "game"
    with scenes.editor(BINARY, game), scenes.Scene(BINARY, "godot", root) as scene:
        # The editor's time to open a scene grows with the square of its nodes.
        for count in 1000, 10000:
            level = scenes.level(game / f"{count}.tscn", count)
            scene.took("scene.open", file_path=level, discard_unsaved=True)
            show("in Godot's editor", count, scene)


def imports():
    def took(count):
        scene.took("scene.new", discard_unsaved=True)
        model = scenes.model(root / f"{count}.gltf", count)
        return scene.took("io.import_file", file_path=model)

    os.environ["DCC_SKILLS_ALLOW_MUTATION"] = "1"
    root = scenes.project(BINARY)
    with launched("godot"), scenes.Scene(BINARY, "godot", root) as scene:
        pairs = [(took(10000), took(1000)) for _ in range(3)]
    report("An import into Godot, 10,000 nodes against 1,000", pairs, "ms", 12)


def check():
    ours = BINARY, "check", CORPUS
    peer = sys.executable, str(HERE / "core_peer.py"), CORPUS
    pairs = [
        (whole_process(*ours, status=1)[0] * 1000, whole_process(*peer)[0] * 1000)
        # Nine would take two seconds, which one slow spell of the machine can fill.
        for _ in range(ROUNDS * 7)
    ]
    report("`check` of the corpus", pairs, "ms", 0.5)


def project(operations):
    root = Path(f"of_{operations}")
    (root / "ops").mkdir(parents=True)
    (root / "dcc-skills.yaml").write_text("version: 1\nname: big\nhosts: [blender]\n")
    for first in range(0, operations, 10):
        numbers = range(first, first + 10)
        each = "".join(OPERATION.format(number=n, most=n + 1) for n in numbers)
        head = f"name: set_{first}\ndescription: Props.\noperations:\n"
        (root / f"ops/set_{first}.yaml").write_text(head + each)
    whole_process(BINARY, "generate", "--project", root)
    return BINARY, "generate", "--check", "--project", root


def scaling():
    commands = project(3000), project(300)
    runs = [[whole_process(*command) for command in commands] for _ in range(ROUNDS)]
    work = "`generate --check`, 3,000 operations against 300"
    report(f"{work}: time", [[t * 1000 for t, _ in run] for run in runs], "ms", 12)
    report(f"{work}: memory", [[m for _, m in run] for run in runs], "MiB", 12)


def in_blender(*arguments):
    blender = ["env", "PATH=/usr/bin:/bin", "blender", "-b", "--factory-startup"]
    whole_process(
        *blender,
        "--python-exit-code",
        "1",
        "-P",
        HERE / "make_assets.py",
        "--",
        *map(str, arguments),
    )


def inventory():
    def ours(name):
        return whole_process(BINARY, "inspect", "--inventory", name)

    for vertices, objects in (10**5, 1), (10**6, 1), (4, 1000), (4, 10000):
        in_blender("grids", vertices, objects)
    peers = {
        "glb": ("gltf-transform", "inspect", "{}"),
        "fbx": ("assimp", "info", "{}", "-r"),
    }
    for (ending, peer), aim in zip(peers.items(), (0.33, 0.75)):
        name = f"1000000x1.{ending}"
        peer = [part.format(name) for part in peer]
        pairs = [(ours(name)[0], whole_process(*peer)[0]) for _ in range(5)]
        report(f"Inventory of 1,000,000 vertices as {ending.upper()}", pairs, "s", aim)
        for what, names in (
            ("1,000,000 vertices against 100,000", ("1000000x1", "100000x1")),
            ("10,000 objects against 1,000", ("4x10000", "4x1000")),
        ):
            runs = [[ours(f"{name}.{ending}") for name in names] for _ in range(5)]
            growth(f"The same, {what}", runs, 12)


def growth(work, runs, aim, memory_aim=None):
    report(f"{work}: time", [(a[0], b[0]) for a, b in runs], "s", aim)
    report(
        "The same: memory", [(a[1], b[1]) for a, b in runs], "MiB", memory_aim or aim
    )


def gate():
    def ours(folder, *flags):
        hosts = "--producer", "blender", "--verifier", "godot", "--format", "glb"
        return whole_process(BINARY, "verify", *hosts, "--asset", folder, *flags)

    in_blender("props", 100)
    first, again = ours("100"), [ours("100")[0] for _ in range(3)]
    # Ten times its first ten rounds, which are its quickest, since the game grows.
    loop = whole_process("bash", "-ec", LOOP)[0] * 10
    report("The gate on 100 assets", [(first[0], loop)], "s", 0.25)
    report(
        "The gate again, with nothing changed",
        [(it, first[0]) for it in again],
        "s",
        0.05,
    )
    in_blender("props", 200)
    in_blender("props", 2000)
    growth("The gate, 2,000 assets against 200", [(ours("2000"), ours("200"))], 11, 1.5)


def clean_build(source, dependencies):
    """Give the seconds that a new crate takes."""
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder)
        (crate / "src").mkdir()
        (crate / "src/main.rs").write_text(source)
        (crate / "Cargo.lock").write_bytes((CHECKOUT / "Cargo.lock").read_bytes())
        head = '[package]\nname = "one"\nedition = "2024"\n[dependencies]\n'
        (crate / "Cargo.toml").write_text(head + dependencies)
        flags = "--quiet", "--manifest-path", crate / "Cargo.toml"
        subprocess.run(["cargo", "fetch", *flags], check=True)
        return whole_process("cargo", "build", *flags, "--target-dir", crate / "out")[0]


def build():
    ours = f"dcc-ops = {{ path = '{CHECKOUT}/ops', default-features = false }}"
    sides = (MACRO_ONLY, ours), ("fn main() {}", USUAL_CRATES)
    pairs = [[clean_build(*side) for side in sides] for _ in range(3)]
    report("Clean debug build of one operation, no default features", pairs, "s", 1.6)
    seconds = clean_build(MACRO_ONLY, ours.replace("= false", "= true"))
    print(f"| The same with the default features | {seconds:.4g} s | | | |")


if __name__ == "__main__":
    every = sidecar, plan, edits, imports, check, scaling, inventory, gate, build
    benchmarks = {each.__name__: each for each in every}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(DCC_SKILLS_HOME=scratch, FASTMCP_CHECK_FOR_UPDATES="off")
        # Without compiled bytecode the peers would be slower than they are for their users.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        print("| Work | Ours | Peer | Ratio | Aim |\n|---|---|---|---|---|")
        for name in sys.argv[3:] or benchmarks:
            benchmarks[name]()
