"""Many runs of a command at once, as pre-commit starts them.

TEST_TOGETHER_ROUNDS says how many times over.
"""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from trees import cli, snapshot
from writers import WRITERS

RUNS = 20
ROUNDS = int(os.environ.get("TEST_TOGETHER_ROUNDS", "3"))


@pytest.mark.parametrize("prepare", WRITERS, ids=lambda writer: writer.__name__)
def test_runs_at_once_leave_the_tree_that_one_leaves(prepare, tmp_path):
    root, clean = tmp_path / "tree", tmp_path / "clean"
    root.mkdir()
    arguments = prepare(root)
    shutil.copytree(root, clean)
    first = cli(root, arguments).returncode
    expected = snapshot(root)
    statuses = {first, cli(root, arguments).returncode}
    assert expected != snapshot(clean) and statuses <= {0, 1}
    for _ in range(ROUNDS):
        shutil.rmtree(root)
        shutil.copytree(clean, root)
        with ThreadPoolExecutor(RUNS) as pool:
            runs = list(pool.map(cli, [root] * RUNS, [arguments] * RUNS))
        assert [ran.stdout for ran in runs if ran.returncode not in statuses] == []
        assert not {path for path, _ in snapshot(root).items() ^ expected.items()}
