"""Runs a test's code. Files are how a test holds it up and sees how far it came."""

import os
import time

import _plain_probe_runtime as runtime


def mark(path):
    with open(path, "a", encoding="utf-8") as file:
        file.write("x")


def wait_for(path):
    while not os.path.exists(path):
        runtime.check_cancelled()
        time.sleep(0.005)


def block_until(path):
    """Like a dialog, this sees neither cancellation nor a deadline."""
    while not os.path.exists(path):
        time.sleep(0.005)


def read(*, code):
    names = dict(globals())
    exec(code, names)  # noqa: S102
    return {"value": names.get("value"), **names.get("further", {})}


def edit(*, code):
    return read(code=code)


def job(*, code):
    return read(code=code)


def echo(*, size=None, count=None, flag=None, label=None, file_path=None):
    return {name: value for name, value in locals().items() if value is not None}


def write(*, file_path, more=None):
    for path in [file_path, *(more or [])]:
        mark(path)
    return {"file_path": file_path}
