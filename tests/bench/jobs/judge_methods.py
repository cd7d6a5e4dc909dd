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
    """It may stop before 99 twins and 100 resamples only if the outcome is clear."""
    mine, peer = ours["jaccard"], min(theirs["jaccard"])
    settled = not ours["close"] or (ours["twins"] == 99 and ours["bootstraps"] == 100)
    words = f"{ours['verdict']} from {ours['twins']} twins; Jaccard {mine:.3f}, {peer:.3f}"
    return settled and abs(mine - peer) <= 0.05, words


def no_groups(ours, theirs, shape):
    """Both shapes were made without any."""
    return ours["groups"] == 1, ours.get("verdict", f"{ours['groups']} group")


OTHER_METHODS = ["kmeans k=3", "gmm k=3", "hclust k=3", "kmedoids k=3"]

JOBS = [
    Job("stability", "scores", "stability by=bootstrap", CLUSTERBOOT, 20, same_stability,
        before="kmeans k=2 n_init=10"),
    # The peer answers only one of the verdict's three questions.
    Job("verdict", "scores", "verdict", CLUSTERBOOT, 40, whole_verdict, before="kmeans k=2 n_init=10",
        most_seconds=4),
    *[Job(f"verdict after {method}", shape, "verdict", CLUSTERBOOT, 10, no_groups, before=method,
          peer_shape="scores")
      for method in OTHER_METHODS for shape in ["scores", "survey"]],
    *[Job("discover", shape, "discover", CLUSTERBOOT, 4, no_groups, peer_shape="scores")
      for shape in ["scores", "survey"]],
]
