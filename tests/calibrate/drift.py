"""How often apply warns that rows do not look like those of the fit.

Usage: drift.py PROGRAM TABLE...  Each table is split at random ten times. One half is fitted, and
the other is placed as it is, with one feature in other units, and with one shifted by half an SD.
"""

import json
import subprocess
import sys

SPLITS = 10


def run(program, script):
    output = subprocess.run([program, "--json", "-c", script], capture_output=True, text=True)
    output.check_returncode()
    return [json.loads(line) for line in output.stdout.splitlines()]


def measure(program, table):
    *_, used, described = run(program, f'open "{table}"; use; describe')
    features = [column for column in described["columns"] if column["name"] in used["names"]]
    script = f'open "{table}"; use missing=median'
    for seed in range(SPLITS):
        feature = features[seed * 7 % len(features)]
        script += f"; filter off; split half seed={seed}; filter half == 1; pca n=1"
        script += "; filter half == 2; apply pca"
        for change in (". * 2.54", f". + {feature['sd'] / 2}"):
            script += f"; recode `{feature['name']}` = {change}; apply pca; undo; undo"
    warned = [bool(step["drifted"]) for step in run(program, script) if "drifted" in step]
    return used["rows"], len(features), *(sum(warned[case::3]) for case in range(3))


print("table rows features same units shifted")
for path in sys.argv[2:]:
    print(path.rsplit("/", 1)[-1], *measure(sys.argv[1], path))
