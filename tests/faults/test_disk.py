"""Commands that are killed, or meet a disk that fails, is full or is read-only.

TEST_DISK_MOMENTS says at how many calls of each system call, at most.
"""

import os
import random
import re
import shutil
import signal

import pytest
from trees import cli, snapshot
from writers import WRITERS

MOMENTS = int(os.environ.get("TEST_DISK_MOMENTS", "2"))
WRITING = "/^(write|fsync|fchmod|(rename|mkdir|link|unlink)(at2?)?|rmdir)$"
# The tree is moved to a disk in its own place, and back once the command has ended.
ON_SMALL_DISK = """
set -e
root=$PWD options=$1 pages=$2
shift 2
cp -a . ../moved
mount -t tmpfs -o size=16m small "$root"
cd "$root"
cp -a ../moved/. .
rm -r ../moved
used=$(df --output=used -k . | tail -1)
mount -o "remount,$options,size=$((used + 4 * pages))k" "$root"
"$@" || status=$?
cp -a . ../moved
exit "${status:-0}"
"""


class Trial:
    """A command, and what it does to its tree when nothing disturbs it."""

    def __init__(self, folder, prepare):
        self.root, self._clean = folder / "tree", folder / "clean"
        self.root.mkdir()
        self._arguments = prepare(self.root)
        shutil.copytree(self.root, self._clean)
        self.before = snapshot(self.root)
        self._log = folder / "strace.log"
        self._status = self.traced(f"trace={WRITING}").returncode
        self._calls = re.findall(r"(?m)^(\w+)\(([12],)?", self._log.read_text())
        self.after = snapshot(self.root)
        assert self.after != self.before

    def run(self, *under):
        shutil.rmtree(self.root)
        shutil.copytree(self._clean, self.root)
        return cli(self.root, self._arguments, under)

    def traced(self, expression):
        return self.run("strace", "-o", self._log, "-e", expression)

    def on_small_disk(self, options, pages):
        ran = self.run(
            "unshare", "-rm", "sh", "-c", ON_SMALL_DISK, "sh", options, pages
        )
        moved = self.root.with_name("moved")
        assert moved.exists(), ran.stdout
        shutil.rmtree(self.root)
        moved.rename(self.root)
        return ran

    def moments(self):
        """Give system calls that change the disk, each with its ordinal."""
        for name in sorted({name for name, _ in self._calls}):
            prints = [prints for each, prints in self._calls if each == name]
            ordinals = [at for at, it in enumerate(prints, 1) if not it]
            for at in random.Random(0).sample(ordinals, min(MOMENTS, len(ordinals))):
                yield name, at

    def assert_whole(self, moment, temporary=False):
        now = snapshot(self.root)
        lost = (self.before.keys() & self.after.keys()) - now.keys()
        assert not lost, moment
        for path, content in now.items():
            whole = [tree[path] for tree in (self.before, self.after) if path in tree]
            is_temporary = temporary and ".dcc-skills.tmp" in path
            assert is_temporary or content in whole, (moment, path)
        for path, content in self.before.items():
            # What the finished run keeps under another name must never be absent.
            if content and content in self.after.values():
                assert content in now.values(), (moment, path)

    def assert_reported(self, ran, cause, moment):
        assert ran.returncode == 2, (moment, ran.stdout)
        lines = [line for line in ran.stdout.splitlines() if cause in line]
        paths = [path for path in {**self.before, **self.after} if "." in path[1:]]
        assert any(path in line for line in lines for path in paths), (moment, lines)

    def assert_recovers(self, moment):
        ran = cli(self.root, self._arguments)
        assert ran.returncode == self._status, (moment, ran.stdout)
        differing = snapshot(self.root).items() ^ self.after.items()
        assert not {path for path, _ in differing}, moment


@pytest.fixture(scope="module", params=WRITERS, ids=lambda writer: writer.__name__)
def trial(request, tmp_path_factory):
    return Trial(tmp_path_factory.mktemp("disk"), request.param)


def test_killed_midway(trial):
    moments = list(trial.moments())
    for name, at in moments:
        ran = trial.traced(f"inject={name}:signal=KILL:when={at}")
        assert ran.returncode == -signal.SIGKILL, (name, at, ran.stdout)
        trial.assert_whole((name, at), temporary=True)
        trial.assert_recovers((name, at))
    print(f"{len(moments)} moments")
    assert "write" in dict(moments)


def test_on_a_disk_that_starts_to_fail(trial):
    for name, at in trial.moments():
        # A write that failed for good would also silence the report.
        ran = trial.traced(
            f"inject={name}:error=EIO:when={at}{'+' * (name != 'write')}"
        )
        trial.assert_whole((name, at), temporary="unlink" in name)
        if snapshot(trial.root) != trial.after:
            trial.assert_reported(ran, "Input/output error", (name, at))
            trial.assert_recovers((name, at))


def test_on_a_full_disk(trial):
    for pages in 0, 1, 4:
        ran = trial.on_small_disk("rw", pages)
        if pages and snapshot(trial.root) == trial.after:
            break
        trial.assert_reported(ran, "No space left", pages)
        trial.assert_whole(pages)
        trial.assert_recovers(pages)


def test_on_a_read_only_disk(trial):
    trial.assert_reported(trial.on_small_disk("ro", 100), "Read-only file system", "")
    assert snapshot(trial.root) == trial.before
