"""The tables of README.md: how often the program itself is right about simulated classes.

classes.py ASTERISM [RUNS [SEED [WORD ...]]] prints Markdown, and fails if a goal is missed. With
words, it runs only the lines that hold one of them.
"""

import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

PROGRAM = sys.argv[1]
RUNS = int(sys.argv[2]) if len(sys.argv) > 2 else 100
SEED = sys.argv[3] if len(sys.argv) > 3 else "2042"
WORDS = sys.argv[4:]
SHARES = [0.5, 0.3, 0.2]
missed = []


# ---- Populations. Each draws one row.


def profile(draw, group, distance=1.5):
    """Three classes: low on all six features, high on the first three, and high on all."""
    return [draw.gauss(distance * (group > column // 3), 1) for column in range(6)]


def profiles(draw):
    return profile(draw, draw.choices(range(3), SHARES)[0])


def two_profiles(draw):
    return profile(draw, 2 * (draw.random() < 0.4), 1.1)


def classes(draw):
    group = draw.choices(range(3), SHARES)[0]
    chances = [[0.1, 0.1], [0.85, 0.15], [0.85, 0.85]][group]
    return [int(draw.random() < chances[item // 5]) for item in range(10)]


def factors(latent=lambda draw: draw.gauss(0, 1), change=lambda x: x, columns=6, count=1):
    def row(draw):
        scores = [latent(draw) for _ in range(count)]
        loadings = [0.6 + 0.1 * (column % 3) for column in range(columns)]
        return [
            change(loading * scores[column * count // columns] + draw.gauss(0, (1 - loading**2) ** 0.5))
            for column, loading in enumerate(loadings)
        ]

    return row


def exponential(draw):
    return draw.expovariate(1) - 1


def lognormal(draw):
    return (draw.lognormvariate(0, 0.7) - 1.278) / 1.016


def uniform(draw):
    return draw.uniform(-1.732, 1.732)


def skew(x):
    return math.exp(0.6 * x)


def likert(x):
    return 1 + sum(x > cut for cut in [-0.8, 0, 0.7, 1.4])


def binary(x):
    return int(x > 0.2)


def with_gaps(population):
    return lambda draw: [x if draw.random() > 0.1 else "" for x in population(draw)]


# ---- Running


def study(name, population, rows, commands, runs):
    """For each run, the JSON objects of the commands."""

    def run(index):
        draw = random.Random(f"{SEED} {name} {index}")
        table = [population(draw) for _ in range(rows)]
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
            print(*(f"x{column + 1}" for column in range(len(table[0]))), sep=",", file=file)
            for row in table:
                print(*(round(x, 4) if isinstance(x, float) else x for x in row), sep=",", file=file)
            file.flush()
            call = [PROGRAM, "--json", "--threads", "1", "-c", f"open {file.name}; {commands}"]
            output = subprocess.run(call, capture_output=True, text=True, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(run, range(runs)))


def is_wanted(name):
    return not WORDS or any(word in name for word in WORDS)


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    line(*cells)
    print("|---" * len(cells) + "|")


def check(name, hits, runs, least=0.0, most=1.0):
    """A rate misses its goal when it is two standard errors beyond it."""
    slack = [2 * math.sqrt(goal * (1 - goal) / runs) for goal in (least, most)]
    if not least - slack[0] <= hits / runs <= most + slack[1]:
        missed.append(name)


# ---- Outcomes and predictors


def three_steps(runs):
    """x7 has the class means 0, .5 and 1 and variance 1, which makes those its log odds ratios."""
    means = [0, 0.5, 1]
    between = sum(share * (mean - 0.35) ** 2 for share, mean in zip(SHARES, means))

    def row(draw):
        group = draw.choices(range(3), SHARES)[0]
        return profile(draw, group) + [draw.gauss(means[group], 1), draw.gauss(0, 1)]

    steps = "".join(f"; outcome x7 x8 correct={c}; predictors x7 correct={c}" for c in ("no", "yes"))
    results = study("steps", row, 1000, "use x1:x6; lpa k=3 n_init=8" + steps, runs)
    heading("Three steps", "Eta squared", "Means covered", "Differences covered", "Log odds ratios",
            "Covered", "False positives")
    line("Truth", f"{between / (1 + between):.3f}", "95%", "95%", "0.50, 1.00", "95%", "5%")

    for name, place in [("As assigned", 3), ("Corrected", 5)]:
        effects, covered, apart, slopes, held, alarms = [], [], [], [], [], []
        for objects in results:
            order = sorted(range(3), key=lambda group: sum(objects[2]["means"][group]))
            truth = [means[order.index(group)] for group in range(3)]
            (real, noise), fit = objects[place]["outcomes"], objects[place + 1]
            effects.append(real["effect"])
            alarms.append(noise["p"] < 0.05)
            covered += [a <= x <= b for a, x, b in zip(real["low"], truth, real["high"])]
            apart += [c["low"] <= truth[c["first"] - 1] - truth[c["second"] - 1] <= c["high"]
                      for c in real["contrasts"]]
            held += [low[0] <= math.exp(mean - truth[0]) <= high[0]
                     for low, mean, high in zip(fit["low"], truth[1:], fit["high"])]
            logs = [0] + [slope[0] for slope in fit["coefficients"]]
            slopes.append([logs[group] - logs[order[0]] for group in order[1:]])
        rates = [f"{statistics.mean(hits):.0%}" for hits in (covered, apart, held, alarms)]
        logs = ", ".join(f"{statistics.mean(column):.2f}" for column in zip(*slopes))
        line(name, f"{statistics.mean(effects):.3f}", *rates[:2], logs, *rates[2:])
    for hits in (covered, apart, held):
        check("coverage", sum(hits), len(hits), least=0.92)


# ---- The bootstrap test


def bootstrap_test(runs):
    def two_classes(draw):
        chance = 0.75 if draw.random() < 0.4 else 0.25
        return [int(draw.random() < chance) for _ in range(6)]

    heading("Bootstrap test, 200 rows", "Runs", "p at most .05")
    for name, population, sweep in [
        ("One normal class, against two", lambda draw: profile(draw, 0)[:4], "lpa k=2..2"),
        ("Two profiles with gaps, against three", with_gaps(two_profiles), "lpa k=3..3"),
        ("Two latent classes, against three", two_classes, "lca k=3..3"),
    ]:
        commands = f"use x* missing=keep; sweep {sweep} n_init=8 draws=19 dimension=no"
        results = study(name, population, 200, commands, runs)
        hits = sum((objects[-1]["blrt_p"][0] or 1) <= 0.05 for objects in results)
        line(name, runs, hits)
        check(name, hits, runs, most=0.05)


# ---- Classes or a dimension

VARYING = "lpa variances=varying"
CONTESTS = [
    ("Three profiles", profiles, "lpa", True),
    ("Three profiles, a tenth missing", with_gaps(profiles), "lpa", True),
    ("Three profiles, five-point items", lambda draw: [likert(x - 0.5) for x in profiles(draw)], "lpa", True),
    ("Three latent classes", classes, "lca", True),
    ("Two profiles, 2.7 SD apart", two_profiles, "lpa", True),
    ("One normal factor", factors(), "lpa", False),
    ("One exponential factor", factors(exponential), "lpa", False),
    ("One lognormal factor", factors(lognormal), "gmm", False),
    ("One uniform factor", factors(uniform), "lpa", False),
    ("One factor, skewed features", factors(change=skew), VARYING, False),
    ("One normal factor, five-point items", factors(change=likert), "lpa", False),
    ("One exponential factor, five-point items", factors(exponential, likert), "lpa", False),
    ("One exponential factor, five-point items", factors(exponential, likert), "lca", False),
    ("One lognormal factor, skewed features", factors(lognormal, skew), VARYING, False),
    ("One normal factor, binary items", factors(change=binary, columns=10), "lca", False),
    ("One exponential factor, binary items", factors(exponential, binary, 10), "lca", False),
    ("Two exponential factors", factors(exponential, count=2), "gmm", False),
    ("Three factors, binary items", factors(change=binary, columns=9, count=3), "lca", False),
]


def contests(runs):
    heading("1,000 rows", "Model", "Runs", "BIC finds classes", "`classes`", "`neither`", "`dimension`")
    for name, population, model, has_classes in CONTESTS:
        if is_wanted(f"dimension {name} {model}"):
            commands = f"use x* missing=keep; sweep {model} k=1..4 n_init=8"
            sweeps = [objects[-1] for objects in study(name, population, 1000, commands, runs)]
            words = [sweep.get("favours") or "neither" for sweep in sweeps]
            line(name, f"`{model}`", runs, sum(sweep["suggested"] > 1 for sweep in sweeps),
                 *map(words.count, ["classes", "neither", "dimension"]))
            if not has_classes or population in (profiles, classes):
                goal = {"least": 0.9} if has_classes else {"most": 0.05}
                check(name, words.count("classes"), runs, **goal)


if is_wanted("steps"):
    three_steps(4 * RUNS)
if is_wanted("bootstrap"):
    bootstrap_test(2 * RUNS)
if any(is_wanted(f"dimension {name} {model}") for name, _, model, _ in CONTESTS):
    contests(RUNS)
sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
