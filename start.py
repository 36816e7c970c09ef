#!/usr/bin/env python3
"""Runs Pegboard from this folder, with nothing installed but Python.

    python3 start.py                the simulator
    python3 start.py solve --json   any other pegboard command
    python3 start.py test           the tests; further arguments go to pytest
    python3 start.py test --quick   only the tests of the rules, the engine and the scenarios

The first run installs what is needed into .venv, and touches nothing outside it.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 11)
QUICK_TESTS = ("tests/rules", "tests/engine", "tests/test_imports.py")


def succeeds(*command: str | Path) -> bool:
    """Runs a step of the installation, leaving standard output to the program."""
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode == 0


def install(extra: str) -> None:
    """Makes the venv, and fills it again whenever the project's needs or its folder change."""
    stamp = VENV / f"installed{extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. This takes a minute, once.", file=sys.stderr, flush=True)
    has_pip = PYTHON.exists() and any(PYTHON.parent.glob("pip*"))
    if not has_pip and not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit("Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not succeeds(*pip, "--editable", f"{ROOT}{extra}"):
        sys.exit("The installation failed, as pip says above. Check the network, and run this again.")
    stamp.write_text(wanted)


def test_command(arguments: list[str]) -> list[str]:
    """The pytest command, which runs the test files side by side."""
    # Some tests only wait for real time to pass, so there is one process more than there are cores.
    processes = min((os.cpu_count() or 1) + 1, 4)
    command = ["pytest", f"--numprocesses={processes}", "--dist=loadfile", "--no-loadscope-reorder"]
    for argument in arguments:
        command += QUICK_TESTS if argument == "--quick" else [argument]
    return command


def pegboard_command(arguments: list[str]) -> list[str]:
    """The pegboard command. If none is named, it is the simulator."""
    only_options = not arguments or arguments[0].startswith("--")
    if only_options and arguments[:1] not in (["--help"], ["--version"]):
        return ["pegboard", "sim", *arguments]
    return ["pegboard", *arguments]


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit("Pegboard needs Python 3.11 or later. Install that, or use uv as README.md shows.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        os.chdir(ROOT)
        # The tests start Pegboard hundreds of times. Without its bytecode, each start takes seconds.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        command = test_command(arguments[1:])
    else:
        install("")
        command = pegboard_command(arguments)
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    # Windows has no exec, and sends Ctrl-C to both processes. It is for the program to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, "-m", *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
