"""Starts the dcc-skills bridge with the Unreal editor's window."""

import dcc_skills_startup

dcc_skills_startup.start("unreal")
