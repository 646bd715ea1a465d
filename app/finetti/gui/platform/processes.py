"""Starts Finetti again, from a checkout, a wheel or the executable."""

import os
import subprocess
import sys
from pathlib import Path

# The arguments that start a window on the scene piped to it, and a process that draws the exports piped to it.
SHOW, SERVE = "--show-piped-scene", "--serve-exports"
# Unlike PYTHONPATH, this cannot put a whole site-packages folder ahead of the standard library.
_BOOT = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import finetti; del sys.path[0]; "
    "from finetti.__main__ import main; sys.exit(main())"
)


def start_finetti(argument: str, stdout: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    """Its standard input is a pipe. An interrupt in the terminal or notebook does not reach it."""
    home = str(Path(__file__).parents[3])
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-c", _BOOT, home]
    return subprocess.Popen(
        [*program, argument],
        stdin=subprocess.PIPE,
        stdout=stdout,
        start_new_session=os.name == "posix",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
