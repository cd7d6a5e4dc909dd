"""The stability of a network, and communities of the neighbour graph."""

from job import Job, Peer, RPeer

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


def graph_peer(shape):
    """Only the graph, from which Leiden would start."""
    import faiss

    values = shape.values.astype("float32")

    def run():
        index = faiss.IndexHNSWFlat(values.shape[1], 16)
        index.add(values)
        return {"neighbours": index.search(values, 16)[1]}

    return run


def leiden_gate(ours, theirs, shape):
    """On the peer's graph, our clusters must be as good as the topics that made the rows."""
    import numpy as np
    from shapes import TOPICS

    neighbours = theirs["neighbours"][:, 1:]

    def modularity(labels):
        ends = labels[neighbours]
        chance = np.bincount(labels) @ np.bincount(ends.ravel(), minlength=labels.max() + 1)
        return (ends == labels[:, None]).mean() - chance / labels.size / ends.size

    found = modularity(ours["columns"][:, 0].astype(int))
    planted = modularity(np.arange(shape.rows) % TOPICS)
    return found >= planted - 0.01, f"modularity {found:.3f} against the topics' {planted:.3f}"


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
    Job("leiden", "embeddings", "leiden", Peer("faiss", graph_peer), 5, leiden_gate, export="leiden"),
]
