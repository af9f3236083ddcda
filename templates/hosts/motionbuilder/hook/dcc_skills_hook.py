"""Starts the dcc-skills bridge with MotionBuilder's window."""

import sys

# A start-up script is not sure to have `__file__`.
sys.path.append("{folder}")
import dcc_skills_startup

dcc_skills_startup.start("motionbuilder")
