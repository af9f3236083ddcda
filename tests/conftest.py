"""Builds the command, and lets no test go unrun in silence.

A test fails where a program that it needs is missing. TEST_SKIP_GODOT=1 and
TEST_SKIP_GIMP=1 skip those hosts' tests. On Linux, any other skip is a failure.
"""

import os
import signal
import sys

import built
import pytest

pytest.register_assert_rewrite("bridges", "clients", "studio")

# A test needs a host if its id holds one of these words.
WORDS = {"GODOT": ("godot", "gdscript"), "GIMP": ("gimp",)}


def pytest_configure():
    if not os.environ.get("DCC_SKILLS_BINARY"):
        os.environ["DCC_SKILLS_BINARY"] = built.build()
    os.environ["DCC_SKILLS_BINARY"] = os.path.abspath(os.environ["DCC_SKILLS_BINARY"])
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    # A shell's background job ignores Ctrl-C, and so would every program that we start.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for prefix in "DCC_SKILLS", "TECH_CONNECTOR_MCP":
        for switch in "MUTATION", "RAW_EXECUTION":
            os.environ.pop(f"{prefix}_ALLOW_{switch}", None)


def _skipped_by(item):
    for host, words in WORDS.items():
        variable = f"TEST_SKIP_{host}"
        if os.environ.get(variable) == "1" and any(w in item.nodeid for w in words):
            return variable
    return None


def pytest_collection_modifyitems(items):
    for item in filter(_skipped_by, items):
        item.add_marker(pytest.mark.skip(f"{_skipped_by(item)}=1"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and sys.platform == "linux" and not _skipped_by(item):
        report.outcome = "failed"
        report.longrepr = f"no variable allows this skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """Keeps the user's sessions and files out of reach."""
    os.environ["DCC_SKILLS_HOME"] = str(tmp_path_factory.mktemp("home"))
