"""Our default search among many starts, against one start of poLCA and of mclust."""

from job import Job, RPeer

POLCA = RPeer(
    "poLCA",
    """
    run <- function(data) {
      items <- as.data.frame(apply(data[, 1:20], 2, function(x) as.integer(factor(x))))
      formula <- as.formula(sprintf("cbind(%s) ~ 1", paste(names(items), collapse = ",")))
      set.seed(42)
      list(log_likelihood = poLCA::poLCA(formula, items, nclass = 4, verbose = FALSE)$llik)
    }
    """,
)

# On rows without groups it may creep on for over a quarter of an hour, so it is stopped early. That
# understates our ratio.
MCLUST = RPeer(
    "mclust",
    """
    suppressMessages(library(mclust))
    run <- function(data) {
      set.seed(42)
      control <- emControl(tol = 1e-9, itmax = 1000)
      fit <- Mclust(data, G = 5, modelNames = "VVV", control = control, verbose = FALSE)
      list(log_likelihood = fit$loglik)
    }
    """,
)


def as_likely(ours, theirs, shape):
    gain = ours["log_likelihood"] - theirs["log_likelihood"]
    return ours["converged"] and gain >= -0.05, f"log-likelihood {gain:+.2f}"


JOBS = [
    Job("lca k=4, 20 items", "survey", "lca k=4", POLCA, 100, as_likely, before="use x1:x20"),
    Job("gmm k=5 to the maximum", "scores", "gmm k=5", MCLUST, 100, as_likely),
]
