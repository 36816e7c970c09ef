"""Compiles the sketch, and runs it in simavr behind the interface of the Python model."""

import atexit
import re
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from pegboard.board.devices.serial_protocol import BYTE_SECONDS
from pegboard.board.sensors.hall import check_levels, registers_for
from pegboard.board.sim.serial_board import SerialBoard
from tests.support import ROOT, missing, need_tool

SKETCH = ROOT / "hardware" / "firmware" / "pegboard"
HERTZ = 16_000_000


@cache
def _kept():
    """A folder for what is the same in every build, so that it is compiled once in a run of the tests."""
    folder = Path(tempfile.mkdtemp(prefix="pegboard-avr-"))
    atexit.register(shutil.rmtree, folder)
    return folder


def compile_sketch(folder, board="nano:cpu=atmega328", **settings):
    """Builds a copy with some settings changed, as a builder would change them. Returns the finished run."""
    sketch = shutil.copytree(SKETCH, folder / "pegboard") / "pegboard.ino"
    source = sketch.read_text()
    for name, value in settings.items():
        source, count = re.subn(rf"\b{name} = \w+;", f"{name} = {value};", source)
        assert count == 1, name
    sketch.write_text(source)
    (folder / "build").mkdir()
    if not Path("/usr/share/arduino/hardware/arduino/avr").exists():
        missing("arduino-core-avr")
    command = [need_tool("arduino-builder"), "-compile", "-warnings", "all", "-tools", "/usr/bin"]
    command += ["-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"]
    command += ["-fqbn", f"arduino:avr:{board}", "-build-path", folder / "build", "-build-cache", _kept()]
    # Debian's core uses a constant that its compiler's float.h leaves out.
    command += ["-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__", sketch]
    return subprocess.run(command, capture_output=True, text=True)


def firmware_file(folder, **options):
    run = compile_sketch(folder, **options)
    assert run.returncode == 0, run.stderr
    assert not [line for line in run.stderr.splitlines() if "warning" in line and str(folder) in line]
    return folder / "build" / "pegboard.ino.elf"


@cache
def compile_bench():
    folder = _kept()
    if not Path("/usr/include/simavr/sim_avr.h").exists():
        missing("libsimavr-dev")
    source = Path(__file__).with_name("bench.c")
    subprocess.run([need_tool("cc"), "-O2", "-o", folder / "bench", source, "-lsimavr"], check=True)
    return folder / "bench"


def chain_levels(pegs, sensors, broken=False):
    """The level on each input of a chain of 74HC165, nearest first, and then on the last one's SER pin."""
    levels = [0 if pegs >> sensor & 1 else 1 for sensor in range(sensors)]
    levels += [1 if broken else level for level in check_levels(sensors)]
    return "".join(map(str, levels))


class Avr:
    """The compiled firmware. Its clock may fall behind the caller's, but never runs ahead."""

    def __init__(self, bench, firmware, pegs, sensors):
        self.pegs, self.buttons, self.chain_broken = pegs, 0, False
        #: In place of the levels that the pegs and a sound chain would give.
        self.levels = None
        self.pixels = ()
        #: Of each frame: its first cycle, and the cycles high, low, high and so on.
        self.frames = []
        self.lost = 0
        self.deadline = 0.0
        self._sensors, self._cycle, self._now = sensors, 0, 0.0
        self._line_free, self._in_a_line, self._has_room = 0, False, True
        command = [bench, firmware, str(registers_for(sensors))]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self):
        if self._process.returncode is None:
            self._process.communicate()

    def reset(self, now):
        self._process.stdin.write("reset\n")
        self._now = now

    def step(self, now, data=b""):
        self._cycle += round(min(now - self._now, 0.02) * HERTZ)
        self._now, self.deadline = now, now + 0.003
        send = f"send {data.hex()}\n" if data and self._has_room_for(data) else ""
        levels = self.levels or chain_levels(self.pegs, self._sensors, self.chain_broken)
        self._process.stdin.write(f"inputs {levels}\nbuttons {self.buttons}\nrun {self._cycle}\n{send}")
        self._process.stdin.flush()
        said = bytearray()
        while (line := self._process.stdout.readline()) != "done\n":
            assert line, "the firmware crashed"
            kind, *values = line.split()
            if kind == "byte":
                said.append(int(values[1], 16))
            elif kind == "strip":
                self._decode(*map(int, values))
            elif kind == "lost":
                self.lost += 1
        return bytes(said)

    def _has_room_for(self, data):
        """On a busy computer this clock falls behind, and the host repeats lines that are still on their way.

        Those repeats are dropped. Queued up, they would keep the firmware behind for good. A long line may
        come in pieces, and its first piece decides for them all.
        """
        if not self._in_a_line:
            self._has_room = self._cycle >= self._line_free
        self._in_a_line = not data.endswith(b"\n")
        if self._has_room:
            self._line_free = max(self._cycle, self._line_free) + len(data) * BYTE_SECONDS * HERTZ
        return self._has_room

    def _decode(self, start, *widths):
        self.frames.append((start, widths))
        # A pixel samples the line 600 ns after it rises.
        bits = "".join("01"[high / HERTZ > 600e-9] for high in widths[::2])
        data = int(bits, 2).to_bytes(len(bits) // 8)
        self.pixels = tuple(zip(data[1::3], data[0::3], data[2::3], strict=True))


def assert_strip_timing(frames):
    """Against the WS2812B's limits: 400 and 850 ns for a 0, 800 and 450 ns for a 1, each within 150 ns.

    Later revisions allow a 0 only 380 ns high, and need 280 µs between frames.
    """
    pulses, ended = set(), None
    for start, widths in frames:
        assert (len(widths) + 1) % 48 == 0
        assert ended is None or (start - ended) / HERTZ >= 280e-6
        ended = start + sum(widths)
        pulses |= set(zip(widths[::2], widths[1::2], strict=False))
    nanoseconds = [(high * 1e9 / HERTZ, low * 1e9 / HERTZ) for high, low in pulses]
    zeros = [(high, low) for high, low in nanoseconds if 250 <= high <= 380 and 700 <= low <= 1000]
    ones = [(high, low) for high, low in nanoseconds if 650 <= high <= 950 and 300 <= low <= 600]
    assert zeros and ones and len(zeros) + len(ones) == len(pulses), nanoseconds


@contextmanager
def on_a_port(avr):
    """A `SerialBoard` that runs the compiled firmware in place of the model."""
    with closing(avr), SerialBoard(avr.pegs, 1, 1) as board:
        board.unplug()
        board.firmware = avr
        board.plug()
        yield board
