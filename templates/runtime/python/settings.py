"""The project's `python_path` and `env`, for calls that do not come by the bridge."""

from __future__ import annotations

import os
import site
import sys
from pathlib import Path


class Settings:
    """Folders of helper code, relative to `scripts/`, and variables for that code."""

    def __init__(
        self, module_file: str, python_path: list[str], env: dict[str, str]
    ) -> None:
        self.scripts = Path(module_file).resolve().parent
        self.python_path, self.env = python_path, env
        # A script that is run by itself imports its helpers before it makes any call.
        program = getattr(sys.modules.get("__main__"), "__file__", None)
        if program and Path(program).resolve().parent == self.scripts:
            self.apply()

    def apply(self) -> None:
        """Add to what the process has. Whatever it has already comes first."""
        for folder in self.python_path:
            path = os.path.normpath(self.scripts / folder)
            if path not in sys.path:
                site.addsitedir(path)
        for name, value in self.env.items():
            os.environ.setdefault(name, value)
