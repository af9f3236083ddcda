"""Runs contract tests, and prints each outcome as a line of JSON.

The arguments are the folder of the tests, then the modules to run.
"""

from __future__ import annotations

import importlib
import json
import sys
import traceback
import unittest
from pathlib import Path
from typing import Any


def report(module: str, test: Any, outcome: str, detail: str) -> None:
    contract = getattr(getattr(test, "operation", None), "contract", {})
    line = {
        "module": module,
        "key": contract.get("key"),
        "test": test.id().rpartition(".")[2] if test else "import",
        "outcome": outcome,
        "detail": detail,
    }
    print(json.dumps(line), flush=True)


def explain(error: BaseException) -> str:
    if isinstance(error, AssertionError):
        return str(error)
    return "".join(traceback.format_exception_only(type(error), error)).strip()


class Reporter(unittest.TestResult):
    def __init__(self, module: str) -> None:
        super().__init__()
        self.module = module

    def addSuccess(self, test: unittest.TestCase) -> None:
        report(self.module, test, "passed", "")

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        outcome = "stub" if reason.startswith("unfilled stub") else "skipped"
        report(self.module, test, outcome, reason)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        report(self.module, test, "failed", explain(err[1]))

    addError = addFailure


def main(folder: Path, modules: list[str]) -> None:
    sys.path.insert(0, str(folder.parent))
    for name in modules:
        try:
            module = importlib.import_module(f"{folder.name}.{name}")
        except Exception as error:  # noqa: BLE001
            report(name, None, "failed", explain(error))
        else:
            unittest.defaultTestLoader.loadTestsFromModule(module).run(Reporter(name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
