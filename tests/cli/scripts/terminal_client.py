"""A terminal client that reads its terminal, survives Ctrl-C, and leaves servers behind."""

import os
import signal
import subprocess
import sys
import time

signal.signal(signal.SIGINT, lambda *_: os.write(1, b"interrupted\n"))
stubborn = subprocess.Popen(
    ["sh", "-c", "trap '' TERM HUP; exec sleep 120"], start_new_session=True
)
parent = subprocess.Popen(
    ["sh", "-c", "sleep 120 >/dev/null & echo $!; read line"],
    start_new_session=True,
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
)
orphan = int(parent.stdout.readline())
if sys.platform != "linux":
    # There, only a process that has been seen can be followed.
    time.sleep(3)
parent.communicate()
print("started", os.getpid(), stubborn.pid, orphan, "ready", flush=True)
with open("/dev/tty") as terminal:
    for line in terminal:
        if line.strip() == "quit":
            sys.exit(5)
        print("heard", line.strip(), flush=True)
