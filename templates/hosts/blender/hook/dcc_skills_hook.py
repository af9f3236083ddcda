"""Starts the dcc-skills bridge with Blender's window."""

import os
import sys

import bpy


def register():
    if bpy.app.background:
        return
    scripts = os.path.dirname(os.path.dirname(__file__))
    folder = os.path.join(scripts, "dcc_skills")
    if folder not in sys.path:
        sys.path.append(folder)
    import dcc_skills_startup

    dcc_skills_startup.start("blender")


def unregister():
    """Reloading scripts calls this too, and the session outlasts that."""
