"""Calls two skills on two threads, whose bodies meet at a barrier."""

import json
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor

both = threading.Barrier(2, timeout=60)
scripts = [
    f"skills/{host}-props/scripts/_run_scatter.py" for host in ("blender", "maya")
]
mains = [runpy.run_path(script)["main"] for script in scripts]
with ThreadPoolExecutor(2) as pool:
    answers = list(pool.map(lambda main: main(source="a"), mains))
print(json.dumps([answer["context"]["props"][0]["name"] for answer in answers]))
