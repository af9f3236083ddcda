"""Starts the dcc-skills bridge with Maya's window."""

# An error here would keep Maya from running the other userSetup.py files.
try:
    import dcc_skills_startup

    dcc_skills_startup.start("maya")
except (ImportError, SyntaxError):
    import traceback

    traceback.print_exc()
