"""The stability of a network."""

from job import Job, RPeer

# As many networks as ours: 1,000 bootstrap samples and 1,000 subsamples. The first call only warms up.
RESAMPLING = """draws <- 10
run <- function(data) {
    fit <- function(rows) suppressWarnings(
        qgraph::EBICglasso(cor(data[rows, ]), length(rows), verbose = FALSE))
    n <- nrow(data)
    strength <- colSums(abs(fit(1:n)))
    edges <- replicate(draws, fit(sample(n, replace = TRUE)))
    kept <- rep_len(round((1 - seq(0.05, 0.75, length = 10)) * n), draws)
    agrees <- sapply(kept, function(size) {
        isTRUE(suppressWarnings(cor(colSums(abs(fit(sample(n, size)))), strength)) > 0.7)
    })
    shares <- tapply(agrees, 1 - kept / n, mean)
    draws <<- 1000
    list(ci_low = unname(apply(edges, 1:2, quantile, 0.025, type = 6)),
         cs = max(0, as.numeric(names(shares))[shares > 0.95]))
}"""


def resampling_gate(ours, theirs, shape):
    """Two runs of either program differ by about .01, and at times by a level of CS."""
    import numpy as np

    gap = np.nanmax(np.abs(np.array(ours["ci_low"], float) - theirs["ci_low"]))
    words = f"intervals within {gap:.3f}; CS {ours['cs']:.2f} against {theirs['cs']:.2f}"
    return gap <= 0.02 and abs(ours["cs"] - theirs["cs"]) <= 0.08, words


JOBS = [
    Job(
        "stability of=network",
        "bfi",
        "stability of=network runs=1000",
        RPeer("qgraph", RESAMPLING),
        50,
        resampling_gate,
        before="network",
    ),
]
