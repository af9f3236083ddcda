"""Print what the real dcc-mcp-core reads of each skill under the working folder."""

import json
from pathlib import Path

from dcc_mcp_core import parse_skill_md


def tools(folder):
    try:
        skill = parse_skill_md(str(folder))
    except ValueError:
        return None
    return skill and {
        tool.name: {
            "input_schema": json.loads(tool.input_schema),
            "annotations": tool.annotations,
            "next_tools": tool.next_tools,
        }
        for tool in skill.tools
    }


folders = [path.parent for path in Path().rglob("SKILL.md")]
print(json.dumps({folder.name: tools(folder) for folder in folders}))
