"""Bootstrap stability and the verdict, against R's fpc."""

from job import Job, RPeer

# clusterboot by default fits only the distinct rows of a draw; multipleboot gives it all of them,
# as we have, and `runs` the same ten starts.
CLUSTERBOOT = RPeer(
    "fpc::clusterboot",
    """
    run <- function(data) {
      fit <- suppressWarnings(fpc::clusterboot(
        as.matrix(data), B = 100, bootmethod = "boot", multipleboot = TRUE, count = FALSE,
        clustermethod = fpc::kmeansCBI, krange = 2, runs = 10, seed = 42
      ))
      list(jaccard = fit$bootmean)
    }
    """,
)


def same_stability(ours, theirs, shape):
    mine, peer = min(ours["jaccard"]), min(theirs["jaccard"])
    return len(ours["ari"]) == 100 and abs(mine - peer) <= 0.05, f"Jaccard {mine:.3f}, {peer:.3f}"


def whole_verdict(ours, theirs, shape):
    mine, peer = ours["jaccard"], min(theirs["jaccard"])
    whole = ours["twins"] == 99 and ours["bootstraps"] == 100
    return whole and abs(mine - peer) <= 0.05, f"{ours['verdict']}; Jaccard {mine:.3f}, {peer:.3f}"


JOBS = [
    Job("stability", "scores", "stability by=bootstrap", CLUSTERBOOT, 20, same_stability,
        before="kmeans k=2 n_init=10"),
    # The peer answers only one of the verdict's three questions.
    Job("verdict", "scores", "verdict", CLUSTERBOOT, 10, whole_verdict, before="kmeans k=2 n_init=10",
        most_seconds=4),
]
