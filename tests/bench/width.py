"""Runs every command and plot on tables of many shapes, and flags the slow corners."""

import argparse
import math
import sys
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from running import Batch, Ended, LineMode, Screen
from width_cases import CLUSTERED, DATA, FEATURE_POWERS, RATED, ROW_POWERS, SCRIPTS, USE, make_table

HEADINGS = "Command|Interface|Data|Rows|Features|CPU seconds|Peak MB|Ctrl-C ms|Flags"
INTERFACES = {"batch": Batch, "line": LineMode, "screen": Screen}
USUAL_ROWS = 35000
MOST_USUAL_SECONDS = 1
MOST_WAIT_SECONDS = 0.2

# Growth is judged only on figures large enough to trust, and with room for logarithms and caches.
LEAST_JUDGED = {"cpu": 0.3, "megabytes": 200}
POWER_MARGIN = 0.3


@dataclass(frozen=True)
class Place:
    interface: str
    data: str
    rows: int
    features: int


@dataclass
class Reading:
    cpu: float
    megabytes: float
    wait: float
    problem: str = ""  # why it did not finish


class Survey:
    def __init__(self, options):
        self.options = options
        self.program = options.build.resolve() / "asterism-watched"
        self.folder = options.build.resolve() / "bench/width"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.readings = {}
        self.flagged = 0

    def start(self, interface, work):
        return INTERFACES[interface](self.program, work, ["--threads", self.options.threads])

    def commands(self):
        with TemporaryDirectory(dir=self.folder) as work, self.start("batch", work) as batch:
            batch.run("help")
            return batch.answer()["commands"]

    def spell(self, script, place):
        table = make_table(self.folder, place.data, place.rows, place.features)
        half = min(place.features // 2 + 1, 20)
        script = f"use x* {USE.get(place.data, '')}; {script}"
        script = script.format(table=table, rows=place.rows, features=place.features, half=half)
        return [f'open "{table}"', *script.split("; ")]

    def plots(self, verb, script):
        """The commands that draw each plot of a script's result, learnt on a small table."""
        if verb == "plot" or self.options.plots == "no":
            return []
        with TemporaryDirectory(dir=self.folder) as work, self.start("batch", work) as batch:
            for command in [*self.spell(script, Place("batch", "ties", 300, 8)), "results"]:
                batch.run(command)
                if "error" in batch.answer():
                    return []
            own = [result for result in batch.answer()["results"] if result["name"] == verb]
            return [f"plot {kind} of={verb}" for result in own for kind in result["plots"]]

    def read(self, running, command, work):
        waits = work / "waits"
        waits.write_text("0\n")
        running.forget_peak()
        cost = running.run(command, self.options.cap)
        reading = Reading(cost.cpu, running.megabytes("VmHWM"), 0)

        if not running.is_done():
            reading.problem = "over the cap"
            reading.wait = running.interrupt(self.options.cap).cpu
        elif isinstance(running, Batch) and "error" in running.answer():
            reading.problem = "declined: " + running.answer()["error"][:120]
        reading.wait = max(reading.wait, *map(float, waits.read_text().split()))
        return reading

    def growth(self, verb, title, place, reading):
        """Compares a reading with those of the same thing on the next smaller tables."""
        for size, powers in (("rows", ROW_POWERS), ("features", FEATURE_POWERS)):
            here = getattr(place, size)
            smaller = max((n for n in getattr(self.options, size) if n < here), default=0)
            before = self.readings.get((title, replace(place, **{size: smaller})))
            for figure, least in LEAST_JUDGED.items():
                if before is None or before.problem or getattr(reading, figure) < least:
                    continue
                power = math.log(getattr(reading, figure) / getattr(before, figure), here / smaller)
                if power > (powers.get(verb, 1) if figure == "cpu" else 1) + POWER_MARGIN:
                    yield f"{figure} as {size}^{power:.1f}"

    def record(self, verb, title, place, reading):
        self.readings[title, place] = reading
        flags = list(self.growth(verb, title, place, reading))
        if place.rows <= USUAL_ROWS and reading.cpu > MOST_USUAL_SECONDS:
            flags.append("slow")
        if reading.wait > MOST_WAIT_SECONDS:
            flags.append("deaf to Ctrl-C")
        self.flagged += bool(flags) or reading.problem.startswith(("over", "it "))

        cells = [title, place.interface, place.data, f"{place.rows:,}", str(place.features)]
        cells += [f"{reading.cpu:.2f}", f"{reading.megabytes:.0f}", f"{1000 * reading.wait:.0f}"]
        print_row([*cells, "; ".join(filter(None, [*flags, reading.problem]))])

    def steps(self, verb, script, plots, place):
        """Pairs of a command and its title, which is None for those that only prepare."""
        *preparations, command = self.spell(script, place)
        title = script.replace(f"{CLUSTERED}; ", "").replace(f"{RATED}; ", "")
        yield from ((preparation, None) for preparation in preparations)
        yield command, title
        for plot in [command] if verb == "plot" else plots:
            drawn = title if verb == "plot" else f"{title}; {plot.split(' of=')[0]}"
            if verb != "plot":
                yield plot, drawn
            if self.options.plots == "files":
                yield from ((f"figure f.{kind}", f"{drawn}; {kind}") for kind in ("svg", "png"))

    def visit(self, verb, script, plots, place):
        folder = TemporaryDirectory(dir=self.folder)
        with folder as work, self.start(place.interface, work) as running:
            for command, title in self.steps(verb, script, plots, place):
                try:
                    reading = self.read(running, command, Path(work))
                except Ended as ending:
                    reading = Reading(0, 0, 0, str(ending))
                if title is not None or reading.problem:
                    self.record(verb, title or f"{verb}, at {command[:20]}", place, reading)
                if reading.problem:
                    return

    def run(self):
        options = self.options
        sizes = (options.interfaces, options.data, options.rows, options.features)
        places = [Place(*choice) for choice in product(*sizes)]
        for verb in self.commands():
            if options.only and verb not in options.only:
                continue
            for script in SCRIPTS.get(verb, [verb]):
                plots = self.plots(verb, script)
                for place in places:
                    self.visit(verb, script, plots, place)


def print_row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", nargs="*", help="the commands to run")
    parser.add_argument("--rows", nargs="+", type=int, default=[1000, USUAL_ROWS, 350000])
    parser.add_argument("--features", nargs="+", type=int, default=[2, 8, 42, 500])
    parser.add_argument("--data", nargs="+", choices=DATA, default=list(DATA))
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--plots", choices=["no", "text", "files"], default="text")
    parser.add_argument("--cap", type=float, default=60, help="CPU seconds for one command")
    parser.add_argument("--threads", type=int, default=1)

    survey = Survey(parser.parse_args())
    print_row(HEADINGS.split("|"))
    print_row(["---"] * len(HEADINGS.split("|")))
    survey.run()
    print(f"\n{survey.flagged} of {len(survey.readings)} are flagged.")
    sys.exit(0 if survey.readings else "No command has that name.")


if __name__ == "__main__":
    main()
