"""Read one object."""

from __future__ import annotations

from typing import cast

import _blender_object as skill
from dcc_skills_blender import details, names
from dcc_skills_runtime import blender_state


def get(*, name: skill.Name) -> skill.ObjectInfo:
    """Give an object's details."""
    with blender_state.silent():
        return cast("skill.ObjectInfo", details.describe(names.find_object(name)))


if __name__ == "__main__":
    skill.run(get)
