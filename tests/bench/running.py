"""A running asterism, on pipes or on a pseudo-terminal, and what its work costs."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from dataclasses import dataclass
from pathlib import Path

RING_WHEN_IDLE = b"\033[9999~"
# What a terminal says to each question, and what one that shows pixels says besides.
PLAIN_ANSWERS = {b"\033[5n": b"\033[0n", b"\033[c": b"\033[?62;22c"}
CELL_ANSWER = {b"\033[16t": b"\033[6;20;10t"}
PIXEL_ANSWERS = {
    "sixel": {**CELL_ANSWER, b"\033[c": b"\033[?62;4;22c"},
    "kitty": {
        **CELL_ANSWER,
        b"\033[>q": b"\033P>|kitty(0.41.1)\033\\",
        b",a=q,": b"\033_Gi=31;OK\033\\",
    },
}
PROMPT = b"asterism> "
POLL_SECONDS = 0.002
PATIENCE_SECONDS = 600

# A job in the background ignores interrupts, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Ended(Exception):
    """The program went away, or hung."""


@dataclass
class Cost:
    seconds: float
    cpu: float
    output: bytes


class Running:
    """A subclass says how a command is sent, how its end shows, and how it is interrupted."""

    answers = PLAIN_ANSWERS

    def __init__(self, words, folder, terminal=None):
        environment = {
            "TERM": "xterm-256color",
            "LC_ALL": "C.UTF-8",
            "INPUTRC": "/dev/null",
            "XDG_STATE_HOME": str(folder),
            **{name: value for name, value in os.environ.items() if name.startswith("ASTERISM")},
        }
        streams = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        if terminal is not None:
            self.reader, far_end = pty.openpty()
            fcntl.ioctl(far_end, termios.TIOCSWINSZ, struct.pack("4H", *terminal[::-1], 0, 0))
            streams = dict.fromkeys(streams, far_end)

        self.started = self.heard = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, words)), cwd=folder, env=environment, start_new_session=True, **streams
        )
        if terminal is not None:
            os.close(far_end)
            self.writer = self.reader
        else:
            self.reader, self.writer = self.process.stdout.fileno(), self.process.stdin.fileno()
        self.on_terminal = terminal is not None
        self.output = bytearray()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        with self.process:
            self.process.kill()
        if self.on_terminal:
            os.close(self.reader)

    def cpu(self):
        """Seconds of processor time so far, which other work on the machine hardly changes."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def megabytes(self, key):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        found = re.search(rf"{key}:\s*(\d+)", status)
        return int(found[1]) / 1000 if found else 0

    def forget_peak(self):
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")

    def listen(self, seconds):
        """Adds what comes within the time to `output`, and answers as a terminal would."""
        if not select.select([self.reader], [], [], seconds)[0]:
            return
        try:
            piece = os.read(self.reader, 1 << 20)
        except OSError:
            piece = b""
        if not piece:
            raise Ended("it ended")
        self.output += piece
        self.heard = time.perf_counter()
        for question, answer in self.answers.items():
            if question in self.output[-len(piece) - len(question) + 1 :]:
                os.write(self.writer, answer)

    def wait_until(self, condition):
        deadline = time.perf_counter() + PATIENCE_SECONDS
        while not condition():
            self.listen(POLL_SECONDS)
            if time.perf_counter() > deadline:
                raise Ended("it hung")

    def measure(self, act, cap=float("inf")):
        """The cost of `act()` until the program is done, or has used `cap` seconds of CPU."""
        self.output = bytearray()
        cpu, started = self.cpu(), time.perf_counter()
        act()
        self.wait_until(lambda: self.cpu() - cpu > cap or self.is_done())
        return Cost(self.heard - started, self.cpu() - cpu, self.output)

    def run(self, command, cap=float("inf")):
        return self.measure(lambda: self.submit(command), cap)

    def interrupt(self, cap=float("inf")):
        return self.measure(self.send_interrupt, cap)

    def send_interrupt(self):
        self.process.send_signal(signal.SIGINT)


class Batch(Running):
    def __init__(self, program, folder, flags=()):
        super().__init__([program, *flags, "--json", "--batch", "-"], folder)

    def submit(self, command):
        self.awaited = b'{"command": "%s"' % command.split(";")[-1].split()[0].encode()
        os.write(self.writer, command.encode() + b"\n")

    def is_done(self):
        if not self.output.endswith(b"\n"):
            return False
        line = self.output[self.output.rfind(b"\n", 0, -1) + 1 :]
        return line.startswith(self.awaited) or b'"error": ' in line

    def answer(self):
        return json.loads(self.output.splitlines()[-1])


class LineMode(Running):
    def __init__(self, program, folder, flags=()):
        super().__init__([program, *flags, "--repl"], folder, (80, 24))
        self.wait_until(self.is_done)

    def submit(self, command):
        os.write(self.writer, command.encode() + b"\r")

    def is_done(self):
        return self.output.endswith(PROMPT)


class Screen(Running):
    def __init__(self, program, folder, flags=(), size=(80, 24), pixels=None):
        self.answers = {**PLAIN_ANSWERS, **PIXEL_ANSWERS.get(pixels, {})}
        super().__init__([program, *flags], folder, size)
        # Keys sent before the program has set the terminal's modes would be echoed.
        self.wait_until(lambda: b"Data" in self.output)
        self.first_frame = Cost(self.heard - self.started, self.cpu(), bytes(self.output))
        self.press("")

    def send_keys(self, keys):
        os.write(self.writer, keys.encode() + RING_WHEN_IDLE)

    def press(self, keys):
        return self.measure(lambda: self.send_keys(keys))

    def submit(self, command):
        self.send_keys(f":{command}\r")

    def send_interrupt(self):
        """The bell that the command still owes marks the end."""
        os.write(self.writer, b"\x03")

    def is_done(self):
        return b"\a" in self.output
