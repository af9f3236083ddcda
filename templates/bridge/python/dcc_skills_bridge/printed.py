"""Keeps the end of what a body prints, which still goes where it went before."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable
from typing import Any

from . import limits


class Tee:
    """A stream that also tells `listener` what is written. A GUI may have no stream."""

    def __init__(self, stream: Any, listener: Callable[[str], None]) -> None:
        self._stream = stream
        self._listener = listener

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> Any:
        if isinstance(text, str):
            self._listener(text)
        if self._stream is None:
            return len(text)
        try:
            return self._stream.write(text)
        except UnicodeEncodeError:
            # On Windows a log has the local code page. An exporter prints its file's name.
            return self._stream.write(text.encode("ascii", "backslashreplace").decode())

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        if self._stream is not None:
            self._stream.flush()


class Printed:
    """Records inside a `with` block. The blocks may nest."""

    def __init__(self) -> None:
        # One text for each running body. The innermost is the one that prints.
        self._texts: list[str] = []
        self._tees: dict[str, tuple[Any, Tee]] = {}
        # What the body that ended last had printed.
        self.last = ""

    def __enter__(self) -> None:
        if not self._texts:
            sys.stdout = self._tee("stdout", sys.stdout)
            sys.stderr = self._tee("stderr", sys.stderr)
        self._texts.append("")

    def __exit__(self, *_: object) -> None:
        self.last = self._texts.pop()
        if not self._texts:
            for name, (stream, tee) in self._tees.items():
                if getattr(sys, name) is tee:
                    setattr(sys, name, stream)

    def _tee(self, name: str, stream: Any) -> Any:
        # Kept between calls: `print` on another thread holds no reference of its own.
        if name not in self._tees or self._tees[name][0] is not stream:
            self._tees[name] = stream, Tee(stream, self._note)
        return self._tees[name][1]

    def _note(self, text: str) -> None:
        # Another thread may print just as the body ends.
        with contextlib.suppress(IndexError):
            self._texts[-1] = (self._texts[-1] + text)[-limits.DETAIL_CHARACTERS :]
