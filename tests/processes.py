"""Real processes, for the tests of limits and faults."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

COMMAND = [sys.executable, "-m", "consist"]


def start(scratch, *arguments, **options):
    """The command, with `scratch` as its temporary folder, which also marks every process that it starts."""
    scratch.mkdir(exist_ok=True)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], env=os.environ | {"TMPDIR": str(scratch)}, **pipes, **options
    )


def marked(scratch):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("TMPDIR", "").startswith(str(scratch)) and process.status() != "zombie":
                found.append(process)
    return found


def eventually(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.03)
    raise AssertionError("the condition never came true")


def nothing_left(scratch):
    return eventually(lambda: not marked(scratch) and not list(scratch.iterdir()))
