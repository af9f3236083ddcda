"""Starts the dcc-skills bridge with Substance Painter."""

import os
import sys


def _startup():
    plugins = os.path.dirname(os.path.dirname(__file__))
    folder = os.path.join(plugins, "dcc_skills")
    if folder not in sys.path:
        sys.path.append(folder)
    import dcc_skills_startup

    return dcc_skills_startup


def start_plugin():
    _startup().start("substance_painter")


def close_plugin():
    _startup().stop()
