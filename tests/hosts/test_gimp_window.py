"""The plug-in that starts the bridge with GIMP's window. Needs `gimp` and Xvfb."""

from __future__ import annotations

import contextlib
import json
import subprocess
import time

import pytest
import support

# GIMP quits when this ends.
QUIT_LATER = "import os, time\nwhile not os.path.exists('quit'): time.sleep(0.05)"


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def gimp(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gimp")
    install = "install", "--host", "gimp", "--path", folder / "settings" / "plug-ins"
    support.Client("gimp", folder).cli(*install).check_returncode()
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with running(server, stdout=subprocess.PIPE, text=True) as xvfb:
        display = f":{xvfb.stdout.readline().strip()}"
        settings = str(folder / "settings")
        yield support.Client("gimp", folder, GIMP3_DIRECTORY=settings, DISPLAY=display)


def batch(program, code):
    interpreter = "--batch-interpreter=python-fu-eval"
    return [program, "--new-instance", interpreter, "--batch", code, "--quit"]


def test_the_window_is_a_session_until_it_closes(gimp):
    with running(batch("gimp", QUIT_LATER), cwd=gimp.folder, env=gimp.env) as window:
        end = time.monotonic() + support.PATIENCE
        while not (file := next(gimp.home.glob("sessions/*.json"), None)):
            assert window.poll() is None and time.monotonic() < end
            time.sleep(0.05)
        assert json.loads(file.read_text("utf-8"))["gui"] is True
        gimp.call("image.create", width=64, height=32)
        gimp.call("image.add_layer", name="Tint", fill=[1, 0, 0, 0.5])
        gimp.call("image.export", file_path="a.psd")
        assert gimp.call("image.open", file_path="a.psd")["layer_count"] == 2
        (gimp.folder / "quit").touch()
        window.wait(support.PATIENCE)
    assert json.loads(gimp.cli("sessions", "--json").stdout) == {"sessions": []}


def test_beside_the_plug_in_a_headless_gimp_is_one_session(gimp):
    with gimp.launched():
        assert [path.stem for path in gimp.home.glob("sessions/*.json")] == [
            gimp.session["id"]
        ]
        assert gimp.call("image.create")["open_images"] == [1]
