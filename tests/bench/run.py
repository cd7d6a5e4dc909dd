"""Times asterism beside its peers, and prints a Markdown table. Run it through `make bench`."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import screen
from job import RPeer, find_jobs
from peer import ENOUGH_SECONDS, MOST_RUNS, warm_up_fractions
from shapes import VARIANT, Shape

HERE = Path(__file__).parent
ENVIRONMENTS = {"main": "ASTERISM_PEERS", "hdbscan": "ASTERISM_PEERS_HDBSCAN"}
HEADINGS = (
    "Job|Shape|Seconds|Peer|Its seconds|Ratio|Goal|With AVX2|Threads' gain|Quality|Peak MB|"
    "Its peak MB|Met"
)
HAS_AVX512 = "avx512vl" in Path("/proc/cpuinfo").read_text()

# What threads must gain on a job that takes one thread this long.
LONG_SECONDS = 1
LEAST_GAIN = 1.7

PEER_ANSWERS = {}


class Failure(Exception):
    pass


def run_measured(command, work):
    """Returns a program's output and its peak memory in MB."""
    # GNU time, because a child of this process would inherit this process's own peak.
    peak_file = work / "peak"
    timed = ["time", "-f", "%M", "-o", peak_file, *command]
    finished = subprocess.run(list(map(str, timed)), capture_output=True, text=True, check=False)
    if finished.returncode != 0:
        raise Failure(finished.stderr.strip() or finished.stdout.strip())
    return finished.stdout, int(peak_file.read_text()) / 1000


def run_ours(job, shape, program, work):
    """The best of several runs, each in a new process so that nothing is reused."""
    lines = [f'open "{job.file(shape)}"']
    if job.command is not None:
        lines += [f"use x* scale={shape.scale}", job.before, job.command]
    exported = work / "columns.csv"
    if job.export:
        lines.append(f'export "{exported}" {job.export}')
    script = "\n".join(lines)

    answers = []
    while len(answers) < MOST_RUNS and sum(a["seconds"] for a in answers) < ENOUGH_SECONDS:
        output, peak = run_measured([*program, "--json", "-c", script], work)
        answers.append(json.loads(output.splitlines()[-2 if job.export else -1]))
    ours = min(answers, key=lambda answer: answer["seconds"])
    if job.export:
        ours["columns"] = np.genfromtxt(exported, delimiter=",", skip_header=1)[:, 1:]
    return ours, peak


def run_peer(job, shape, work):
    """Jobs that share a peer and its shape share one run."""
    key = (job.peer, shape.name)
    if key not in PEER_ANSWERS:
        time_peer = time_r_peer if isinstance(job.peer, RPeer) else time_python_peer
        PEER_ANSWERS[key] = time_peer(job, shape, work)
    return PEER_ANSWERS[key]


def time_r_peer(job, shape, work):
    code_file, answer_file = work / "code.R", work / "answer.json"
    code_file.write_text(job.peer.code)
    program = Path(os.environ["ASTERISM_PEERS_R"]) / "bin/Rscript"
    command = [program, HERE / "peer.R", code_file, shape.csv, shape.scale, answer_file]
    peak = run_measured(command, work)[1]
    return json.loads(answer_file.read_text()), peak


def time_python_peer(job, shape, work):
    for fraction in warm_up_fractions(shape.fraction):
        Shape(shape.name, shape.folder, fraction).make()
    answer_file = work / "answer.npz"
    program = Path(os.environ[ENVIRONMENTS[job.peer.environment]]) / "bin/python"
    command = [program, "-B", HERE / "peer.py", job.title, shape.folder, shape.fraction]
    peak = run_measured([*command, answer_file], work)[1]
    with np.load(answer_file) as answer:
        return {key: value[()] for key, value in answer.items()}, peak


def measure(job, shape, program):
    """Returns the job's cells, and whether it met its goal at equal quality."""
    shape.make()
    with TemporaryDirectory(dir=shape.folder) as work:
        ours, our_peak = run_ours(job, shape, [program], Path(work))
        alone = run_ours(job, shape, [program, "--threads", 1], Path(work))[0]
        forced = ["env", "ASTERISM_KERNELS=avx2", program]
        narrow = run_ours(job, shape, forced, Path(work))[0] if HAS_AVX512 else ours
        peer_shape = Shape(job.peer_shape or shape.name, shape.folder, shape.fraction)
        peer_shape.make()
        theirs, their_peak = run_peer(job, peer_shape, Path(work))

    equal, quality = job.gate(ours, theirs, shape)
    ratio = theirs["seconds"] / ours["seconds"]
    narrow_ratio = theirs["seconds"] / narrow["seconds"]
    gain = alone["seconds"] / ours["seconds"]
    fits = job.most_megabytes is None or our_peak <= job.most_megabytes
    prompt = job.most_seconds is None or ours["seconds"] <= job.most_seconds
    checks = {"speed": ratio >= job.goal and prompt, "quality": equal, "memory": fits}
    checks["AVX2"] = narrow_ratio >= ratio / 2
    checks["threads"] = gain >= LEAST_GAIN or alone["seconds"] < LONG_SECONDS
    misses = [name for name, passed in checks.items() if not passed]
    cells = [f"{ours['seconds']:.3g}", job.peer.name, f"{theirs['seconds']:.3g}"]
    cells += [f"{ratio:.1f}x", f"{job.goal:g}x", f"{narrow_ratio:.1f}x", f"{gain:.2f}x"]
    cells += [quality, f"{our_peak:.0f}", f"{their_peak:.0f}"]
    return [*cells, "no: " + ", ".join(misses) if misses else "yes"], not misses


def print_row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def measure_jobs(jobs, program, folder, scale):
    for job in jobs:
        shape = Shape(job.shape, folder, scale)
        try:
            cells, met = measure(job, shape, program)
        except Failure as failure:
            print(f"{job.title}: {failure}", file=sys.stderr)
            cells, met = [""] * (HEADINGS.count("|") - 2) + ["no: failed"], False
        yield [job.name, f"{job.shape}, {shape.rows:,} x {shape.columns:,}", *cells], met


def print_table(headings, rows):
    """Prints each row as it is measured, and returns whether all met their goals."""
    print_row(headings.split("|"))
    print_row(["---"] * len(headings.split("|")))
    all_met = True
    for cells, met in rows:
        print_row(cells)
        all_met = all_met and met
    print()
    return all_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", default="", help="words that a job's name and shape contain")
    parser.add_argument("--scale", type=float, default=1, help="the share of each shape's rows")
    options = parser.parse_args()

    jobs = [job for job in find_jobs() if all(word in job.title for word in options.only.split())]
    with_screen = options.only in ("", "screen")
    if not jobs and not with_screen:
        sys.exit(f'No job has "{options.only}" in its name or shape.')
    folder = options.build.resolve() / f"bench/shapes{VARIANT}"
    folder.mkdir(parents=True, exist_ok=True)

    setting = (options.build.resolve() / "asterism", folder, options.scale)
    all_met = True
    if jobs:
        all_met &= print_table(HEADINGS, measure_jobs(jobs, *setting))
    if with_screen:
        all_met &= print_table(screen.HEADINGS, screen.measure_screen(*setting))

    # The goals are set for the usual shapes, so a trial on others cannot miss them.
    sys.exit(0 if all_met or options.scale != 1 or VARIANT else 1)


if __name__ == "__main__":
    main()
