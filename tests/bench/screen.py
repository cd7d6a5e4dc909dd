"""How long people wait at the keyboard: the second table of `make bench`."""

import os
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Optional

from running import PIXEL_ANSWERS, Batch, Cost, Screen
from shapes import Shape

HEADINGS = "What|Rows|Milliseconds|Worst|CPU milliseconds|Bytes|Most bytes|Goal|Met"
REPEATS = 9
FRAME_GAP_SECONDS = 0.002

# The shape, the share of its rows, and the milliseconds allowed from a key to its finished paint.
SIZES = [("scores", 40000 / 35000, 16), ("million", 1, 50)]

# What is measured, the keys that lead there, and the keys that are timed one by one.
DATA_KEYS = [
    ("move down a row", "1", "j" * 40),
    ("move down a page", "", "\x06" * REPEATS),
    ("move across", "", "llllhhhh"),
    ("go to the last or first row", "", "GgGgGg"),
    ("sort", "", "<><><>"),
    ("move down a row, sorted", "", "j" * REPEATS),
]
PLOT_KEYS = [
    ("move the plot's cursor", "3", "llkkhhjjl"),
    ("zoom the plot", "", "+++---"),
    ("pan the plot", "+", "HHKKLLJJ"),
]
TAB_KEYS = [("show a tab of k-means again", "", ",,,...,,,")]
ROW_BYTES = 500
CURSOR_BYTES = 2000
PICTURE_GOALS = (60, 60000)
LONG_JOBS = ["umap", "tsne", "hclust k=3", "hdbscan", "sweep gmm k=2..12", "kmeans k=3; verdict"]
# These spend their time decomposing one large matrix.
DEAF_SIZE = 2000
DEAF_JOBS = ["pca", "factor n=3"]


@dataclass
class Figure:
    what: str
    rows: str
    costs: list
    most_milliseconds: Optional[float] = None
    most_bytes: Optional[int] = None

    def judged(self):
        """The cells, and whether the worst time and the largest output are within the goals."""
        milliseconds = [1000 * cost.seconds for cost in self.costs]
        sizes = [len(cost.output) for cost in self.costs]
        size = mean(sizes)
        goals = [(max(milliseconds), self.most_milliseconds, "ms")]
        goals.append((max(sizes), self.most_bytes, "bytes"))
        goals = [goal for goal in goals if goal[1] is not None]
        met = all(value <= most for value, most, _ in goals)

        cells = [self.what, self.rows, f"{median(milliseconds):.1f}", f"{max(milliseconds):.1f}"]
        cells += [f"{1000 * median(cost.cpu for cost in self.costs):.1f}", f"{size:,.0f}"]
        cells.append(f"{max(sizes):,}")
        cells.append(", ".join(f"{most:g} {unit}" for _, most, unit in goals))
        return [*cells, "yes" if met else "no"], met


def so_far(running):
    return Cost(time.perf_counter() - running.started, running.cpu(), running.output)


def starts(program, work):
    frames, results = [], []
    for _ in range(REPEATS):
        with Screen(program, work, ["sample:penguins"]) as screen:
            frames.append(so_far(screen))
        with Batch(program, work) as batch:
            batch.run("open sample:penguins")
            results.append(so_far(batch))
    yield Figure("start to the first frame of a sample", "344", frames, 50)
    yield Figure("start to the first result in batch", "344", results)


def keys(screen, plan, rows, most):
    for what, leading, timed in plan:
        screen.press(leading)
        most_bytes = ROW_BYTES if what.startswith("move down a row") else None
        yield Figure(what, rows, [screen.press(key) for key in timed], most, most_bytes)


def answer(screen, send):
    """The cost of the first frame after `send()`, which shows the key's job while that runs."""
    screen.output = bytearray()
    cpu, started = screen.cpu(), time.perf_counter()
    send()
    screen.wait_until(lambda: screen.output)
    screen.listen(FRAME_GAP_SECONDS)
    return Cost(screen.heard - started, screen.cpu() - cpu, bytes(screen.output))


def keys_with_jobs(screen, what, timed, rows, most):
    """The job's own time has no goal here: the first table compares it with its peers."""
    answers, ends = [], []
    for key in timed:
        cpu, started = screen.cpu(), time.perf_counter()
        answers.append(answer(screen, lambda: screen.send_keys(key)))
        screen.wait_until(screen.is_done)
        ends.append(Cost(screen.heard - started, screen.cpu() - cpu, screen.output))
    yield Figure(f"{what}: the key is painted", rows, answers, most)
    yield Figure(f"{what}: the plot is finished", rows, ends)


def tabs(screen, rows, most):
    screen.press("0")
    costs = []
    for _ in range(3):
        answer(screen, lambda: os.write(screen.writer, b"."))
        costs.append(screen.press(","))
    yield Figure("leave a tab that is still being computed", rows, costs, most)
    yield from keys_with_jobs(screen, "first visit to a tab of k-means", "...", rows, most)
    yield from keys(screen, TAB_KEYS, rows, most)


def idle(screen, rows):
    screen.output = bytearray()
    cpu = screen.cpu()
    screen.listen(1)
    cost = Cost(screen.cpu() - cpu, screen.cpu() - cpu, screen.output)
    return Figure("processor time in an idle second", rows, [cost], 1, 0)


def interrupts(screen, rows, commands):
    costs = []
    for command in commands:
        for cap in (0.05, 0.2, 0.7):
            screen.run(command, cap)
            if not screen.is_done():
                costs.append(screen.interrupt())
    worst = sorted(costs, key=lambda cost: cost.seconds)[-1:]
    return [Figure(f"Ctrl-C, the slowest of {len(costs)}", rows, worst, 200)] if costs else []


def explore(program, work, shape, most):
    rows = f"{shape.rows:,}"
    with Screen(program, work, [shape.csv]) as screen:
        yield from keys(screen, DATA_KEYS, rows, most)
        screen.run("kmeans k=3")
        yield from keys(screen, PLOT_KEYS, rows, most)
        yield from tabs(screen, rows, most)
        screen.press("2")
        yield from keys_with_jobs(screen, "step k, with ten starts", "lllhhh", rows, most)
        yield from keys(screen, [("undo or redo", "", "uUuUuU")], rows, most)
        time.sleep(0.2)
        yield idle(screen, rows)
        yield from interrupts(screen, rows, LONG_JOBS)
    with Screen(program, work, [shape.csv], (160, 48)) as screen:
        yield from keys(screen, [("move down a row, at 160 by 48", "1", "j" * 40)], rows, most)


def pictures(program, work, shape, protocol, most):
    """On a terminal of 160 by 48 whose cells are 10 pixels by 20."""
    rows = f"{shape.rows:,}"
    with Screen(program, work, [shape.csv], (160, 48), protocol) as screen:
        screen.run("kmeans k=3")
        screen.press("3")
        for what, leading, timed, goals in [
            ("zoom and pan", "", "++HKLJ--", PICTURE_GOALS),
            ("enlarge the plot, and back", "0", "zzzzzz", PICTURE_GOALS),
            ("move the plot's cursor", "zl", "llkkhhjjl", (most, CURSOR_BYTES)),
            ("move down a row", "z1", "j" * 40, (most, ROW_BYTES)),
        ]:
            screen.press(leading)
            yield Figure(f"{protocol}: {what}", rows, [screen.press(key) for key in timed], *goals)
        time.sleep(0.2)
        figure = idle(screen, rows)
        figure.what = f"{protocol}: {figure.what}"
        yield figure


def picture_starts(program, work, protocol):
    frames, first_pictures = [], []
    for _ in range(REPEATS):
        with Screen(program, work, ["sample:penguins"], (160, 48), protocol) as screen:
            screen.output = screen.output + screen.press("").output
            frames.append(screen.first_frame)
            first_pictures.append(so_far(screen))
    yield Figure(f"{protocol}: start to the first frame", "344", frames, 50)
    yield Figure(f"{protocol}: start to the first picture", "344", first_pictures)


def deaf_interrupts(program, work, scale):
    size = max(100, round(DEAF_SIZE * scale))
    for command in DEAF_JOBS:
        with Screen(program, work) as screen:
            screen.run(f"simulate noise n={2 * size} p={size}; use x*")
            screen.run(command, 0.7)
            if not screen.is_done():
                rows = f"{2 * size:,} x {size:,}"
                yield Figure(f"Ctrl-C inside {command.split()[0]}", rows, [screen.interrupt()], 200)


def figures(program, work, shape):
    with Batch(program, work) as batch:
        for command in (f'open "{shape.csv}"', "kmeans k=5 n_init=1"):
            batch.run(command)
        for name in ("svg", "pdf", "png"):
            costs = [batch.run(f"figure figure.{name}") for _ in range(3)]
            for cost in costs:
                cost.output = (work / f"figure.{name}").read_bytes()
            yield Figure(f"write a scatter as {name.upper()}", f"{shape.rows:,}", costs)


def measure_screen(program, folder, scale):
    """Yields each row's cells, and whether it met its goal."""
    with TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        yield from map(Figure.judged, starts(program, work))
        for protocol in PIXEL_ANSWERS:
            yield from map(Figure.judged, picture_starts(program, work, protocol))
        for shape_name, share, most in SIZES:
            shape = Shape(shape_name, folder, share * scale)
            shape.make()
            yield from map(Figure.judged, explore(program, work, shape, most))
            for protocol in PIXEL_ANSWERS:
                yield from map(Figure.judged, pictures(program, work, shape, protocol, most))
        yield from map(Figure.judged, deaf_interrupts(program, work, scale))
        yield from map(Figure.judged, figures(program, work, shape))
