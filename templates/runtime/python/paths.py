"""What the text of a `path` means on this system."""

from __future__ import annotations

import os
import re

from .values import MismatchError, Url, brief

if os.name == "nt":
    # These depend on the current drive of whichever process opens them.
    FOREIGN = re.compile(r"[/\\](?![/\\])|[A-Za-z]:(?![/\\])")
    SEPARATORS, EXAMPLE = "/\\", r"C:\props\a.fbx"
else:
    # Blender would take `//a` to start in the open scene's folder.
    FOREIGN = re.compile(r"/[/\\]|[A-Za-z]:/|(?!/)[^\\]*\\")
    SEPARATORS, EXAMPLE = "/", "/props/a.fbx"
URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")


def resolve(text: str, base: str, *, keeps_urls: bool) -> str:
    """Make a path absolute. A relative one is under `base`."""
    if FOREIGN.match(text):
        raise _must_be(f"a path of this system, such as {EXAMPLE}", text)
    if URL.match(text):
        if not keeps_urls:
            raise _must_be("a file's path and no URL", text)
        return Url(text)
    if text == "~" or (text[0] == "~" and text[1] in SEPARATORS):
        # Maya points HOME at Documents, and Python 3.7 would believe it.
        profile = os.environ.get("USERPROFILE") if os.name == "nt" else None
        home = profile or os.path.expanduser("~")
        return os.path.join(home, text[1:].lstrip(SEPARATORS))
    if text[0] == "~" and any(separator in text for separator in SEPARATORS):
        raise _must_be("absolute, to be in another user's home folder", text)
    return os.path.join(base, text)


def _must_be(wanted: str, text: str) -> MismatchError:
    return MismatchError(f"must be {wanted}, not {brief(text)}")
