"""Exploratory and confirmatory factor analysis."""

import os

from job import Job, RPeer
from jobs.linear_methods import agreement


def explore(options, theirs, afterwards=""):
    code = f"""run <- function(data) {{
        fit <- psych::fa(data, 3, {theirs})
        {afterwards}
        list(communalities = unname(fit$communality))
    }}"""
    command = f"factor n=3 {options}"
    return Job(command, "survey", command, RPeer("psych", code), 30, agreement("communalities", 1e-3))


SWEEP = """run <- function(data) {
    psych::fa.parallel(data, plot = FALSE)
    list(map = psych::vss(data, 8, rotate = "none", plot = FALSE)$map)
}"""

# Every third item measures the same thing. The survey has at least 25, but usually 42.
ITEMS = 24 if os.environ.get("VARY") else 42
SCALES = [[f"x{item}" for item in range(first, ITEMS + 1, 3)] for first in (1, 2, 3)]
MODEL = "; ".join(f"f{number} =~ {' + '.join(items)}" for number, items in enumerate(SCALES))
CONFIRM = f"""run <- function(data) {{
    data <- setNames(as.data.frame(data), paste0("x", seq_len(ncol(data))))
    fit <- lavaan::cfa("{MODEL}", data)
    lavaan::standardizedSolution(fit)
    list(chi_square = lavaan::fitMeasures(fit)[["chisq"]])
}}"""

JOBS = [
    explore("method=ml", 'fm = "ml"'),
    explore("method=paf", 'fm = "pa"'),
    explore("rotate=promax", 'rotate = "promax"'),
    explore("rotate=geomin", 'rotate = "geominQ"'),
    # psych's own bifactor rotation calls a function that GPArotation 2025 no longer exports.
    explore("rotate=bifactor", 'rotate = "none"', "GPArotation::bifactorT(fit$loadings)"),
    Job("sweep factor", "survey", "sweep factor n=1..8", RPeer("psych", SWEEP), 30, agreement("map", 1e-6)),
    Job(
        "confirm",
        "survey",
        "confirm " + " ".join(",".join(items) for items in SCALES),
        RPeer("lavaan", CONFIRM),
        30,
        agreement("chi_square", 1e-2),
    ),
]
