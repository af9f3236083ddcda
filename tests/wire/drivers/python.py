"""The Python bridge, in the interpreter that runs the tests."""

import sys

import built
from bridges import process

HOST = "plain"
LACKS = set()


def running(project, env, log):
    return process([sys.executable, built.bridge("files") / "start.py"], env, log)
