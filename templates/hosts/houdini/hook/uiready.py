"""Starts the dcc-skills bridge with Houdini's window."""

import dcc_skills_startup

dcc_skills_startup.start("houdini")
