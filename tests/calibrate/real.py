"""The verdict and discover on the real tables of tables.R, with the defaults that users get.

Usage: real.py ASTERISM FOLDER [PART...]. Prints a Markdown table for each part, and lists the
tables' outcomes on standard error.
"""

import collections
import json
import pathlib
import subprocess
import sys

METHODS = ["kmeans", "gmm", "hclust"]
CLAIMS = {"separated", "fewer"}
MEASURES = [
    "Groups: runs that say `separated` or `fewer`",
    "Groups: runs with every cluster confirmed",
    "Groups: runs withheld or refused",
    "Continua: runs that claim groups",
    "Claim or no claim changes with the seed",
    "On a UMAP: groups confirmed",
    "On a UMAP: continua claimed",
    "`discover`: groups found",
    "`discover`: the accepted number found",
    "`discover`: groups invented in continua",
]
(CLAIMED, CONFIRMED, WITHHELD, FALSE, SEEDED, MAP_CLAIMED, MAP_FALSE, FOUND, RIGHT_K,
 INVENTED) = MEASURES


def answers(program, table, commands):
    """What each verdict or discover said, or nothing if a command was refused."""
    done = subprocess.run([program, "--json", "-c", f"open {table}; use x*; {commands}"],
                          capture_output=True, text=True, check=False)
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    return [report for report in reports if "groups" in report]


def judge(program, table, groups):
    """Yields each measure that the table bears on, with whether it held."""
    for method in METHODS:
        for k in [groups] if groups > 1 else [2, 3, 4]:
            said = answers(program, table, f"{method} k={k}; verdict; verdict seed=1 twins=19 runs=5")
            claims = [report["verdict"] in CLAIMS for report in said]
            if groups == 1:
                yield FALSE, any(claims[:1])
                continue
            yield CLAIMED, any(claims[:1])
            yield CONFIRMED, bool(said) and said[0]["verdict"] == "separated"
            yield WITHHELD, not said or said[0]["groups"] is None
            yield SEEDED, len(set(claims)) > 1

    said = answers(program, table, f"umap; kmeans k={max(groups, 2)} on=umap; verdict")
    yield MAP_CLAIMED if groups > 1 else MAP_FALSE, bool(said) and said[0]["verdict"] in CLAIMS

    found = answers(program, table, "discover")[0]["groups"]
    yield FOUND if groups > 1 else INVENTED, found > 1
    if groups > 1:
        yield RIGHT_K, found == groups


def main(program, folder, *parts):
    folder = pathlib.Path(folder)
    index = [line.split() for line in (folder / "index").read_text().splitlines()]
    for part in parts or ["tuned", "untouched"]:
        outcomes = collections.defaultdict(list)
        for name, groups, _ in [entry for entry in index if entry[2] == part]:
            own = list(judge(program, folder / f"{name}.csv", int(groups)))
            for measure, held in own:
                outcomes[measure].append(held)
            print(name, groups, "".join("+" if held else "." for _, held in own), file=sys.stderr)

        print(f"\n| Real tables, {part} part | | |\n|---|--:|--:|")
        for measure in MEASURES:
            held, runs = sum(outcomes[measure]), len(outcomes[measure])
            print(f"| {measure} | {held} of {runs} | {held / runs:.0%} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
