"""How an operation fails."""

from __future__ import annotations


class OperationError(Exception):
    """Raised by a body that refuses a call. The caller gets the message and the code."""

    def __init__(self, message: str, code: str = "operation_failed") -> None:
        super().__init__(message)
        # Found by name, since each skill has its own copy of this class.
        self.operation_code = code
