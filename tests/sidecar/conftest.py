"""End-to-end tests of the sidecar and of `launch`, `sessions` and `call`.

Every module needs a Python with pytest and mcp. Beyond that:

    test_blender_*   Blender
    test_bpy_module  TEST_BPY_PYTHON, a Python that has `bpy`
    test_gui         Blender and Xvfb
    test_node        Blender, and TEST_NODE_MODULES, installed from package.json

A module fails where what it needs is missing.
"""

import pytest
from clients import GENERATIONS
from studio import Studio
from waiting import Gate


@pytest.fixture
def studio(tmp_path):
    with Studio(tmp_path) as made:
        yield made


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One studio for the tests of a module."""
    with Studio(tmp_path_factory.mktemp("shared")) as made:
        yield made


@pytest.fixture
def gate(tmp_path):
    made = Gate(tmp_path)
    yield made
    made.open()


@pytest.fixture(
    params=[(way, mode) for way in ("stdio", "http") for mode in GENERATIONS],
    ids=lambda route: f"{route[0]}-{GENERATIONS[route[1]]}",
)
def route(request):
    """Each transport in each generation of the protocol."""
    return request.param
