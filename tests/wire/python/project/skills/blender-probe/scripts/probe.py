"""Runs a test's code. Its variables last for as long as this script stays loaded."""

EDITION = "first"


def read(*, code):
    exec(code, globals())  # noqa: S102
    return globals().pop("result", {"value": globals().pop("value", None)})


def edit(*, code):
    return read(code=code)


def raw(*, code):
    return read(code=code)
