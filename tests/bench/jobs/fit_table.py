"""The fit table with its bootstrap likelihood-ratio test, against mclust's test alone."""

from job import Job, RPeer

# Without maxG the peer would stop at its first test that is not significant.
BOOTSTRAP = RPeer(
    "mclustBootstrapLRT",
    """
    suppressMessages(library(mclust))
    run <- function(data) {
      test <- mclustBootstrapLRT(data, "EEI", nboot = 99, maxG = 4, verbose = FALSE)
      list(p = test$p.value, ratio = test$obs)
    }
    """,
)


def same_tests(ours, theirs, shape):
    """The ratios add up to twice the gain over one class, which must be at least the peer's."""
    agree = [(mine <= 0.05) == (peer <= 0.05) for mine, peer in zip(ours["blrt_p"][1:], theirs["p"])]
    gain, peer = sum(ours["blrt_ratio"][1:]) / 2, sum(theirs["ratio"]) / 2
    words = f"{sum(agree)} of 4 tests agree; log-likelihood gained {gain:.2f}, {peer:.2f}"
    return sum(agree) == 4 and gain >= peer - 0.05, words


JOBS = [
    Job("sweep lpa blrt", "few_scores", "sweep lpa k=1..5 blrt=yes draws=99", BOOTSTRAP, 10, same_tests),
]
