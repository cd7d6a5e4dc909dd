"""Correspondence analysis."""

from job import Job, RPeer

from .linear_methods import agreement

# Each distinct value of an item is a category, however the items were scaled.
MCA = """run <- function(data) {
    fit <- FactoMineR::MCA(data.frame(lapply(data.frame(data), factor)), graph = FALSE)
    list(explained_variance_ratio = unname(fit$eig[1:5, 2] / 100))
}"""

JOBS = [
    Job(
        "mca",
        "survey",
        "mca",
        RPeer("FactoMineR", MCA),
        100,
        agreement("explained_variance_ratio", 1e-9),
        before="use x* categories=x*",
    ),
]
