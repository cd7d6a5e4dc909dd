"""What the width survey runs, and on which tables."""

import numpy as np

from shapes import blobs, items

CLUSTERED = "kmeans k=3 n_init=1"
RATED = "recode x* = round(.)"
METHODS = [f"{name} k=3" for name in ("kmedoids", "hclust", "gmm", "lpa")]
METHODS += [f"{RATED}; lca k=3", "dbscan", "hdbscan", "leiden"]

# For each command, the scripts whose last command is measured. A command that is not named here is
# run as it stands. The tables have the features x1, x2 ..., then id, target, group, answer and w.
SCRIPTS = {
    "open": ['open "{table}"', 'export t.sav; open t.sav'],
    "simulate": ["simulate blobs n={rows} p={features}", "simulate likert n={rows} p={features}"],
    "count": ["count group answer", "count x1"],
    "filter": ["filter x1 > 0 or x2 < 1"],
    "use": ["use x*", "use x* scale=robust missing=median"],
    "label": ["label id"],
    "let": ["let y = mean(x*) * sqrt(abs(x1))"],
    "recode": ["recode x* = 5 - ."],
    "missing": ["missing x* codes=0,1"],
    "levels": ["levels answer order=never,rarely,often"],
    "score": ["score total x*"],
    "rename": ["rename x1 first"],
    "drop": ["drop x1"],
    "join": ['join "{table}" by=id'],
    "group": ["group group mean=x* median=x1", "group id sum=x* distinct=answer"],
    "pivot": ["pivot id names=group values=x1"],
    "transpose": ["filter row <= 50000; transpose"],
    "correlate": ["correlate x*", "correlate x* method=spearman", "correlate x* method=polychoric"],
    "careless": ["careless x*"],
    "export": ["export t.csv", "export t.sav", "export t.dta"],
    "pca": ["pca", "pca n=2 step=rotated"]
    + [f"pca n={{half}} rotate={name}" for name in ("varimax", "oblimin")],
    "factor": ["factor", "factor n=2", "factor n=2 method=ml rotate=geomin"],
    "confirm": ["confirm x*", "factor n=3; confirm", "factor n=3; confirm general=yes"],
    "network": ["network", "network correlation=polychoric"],
    "ica": ["ica n=2"],
    "mca": ["use x* group answer; mca"],
    "mds": ["mds", "mds metric=manhattan"],
    "select": ["select n=2", "select n=2 target=group"],
    "pcr": ["pcr target"],
    "kmeans": ["kmeans k=3", "kmeans k=50 n_init=1"],
    "kmedoids": ["kmedoids k=3", "use x* group; kmedoids k=3 metric=gower"],
    "hclust": [f"hclust k=3 linkage={name}" for name in ("ward", "average", "complete", "single")],
    "gmm": ["gmm k=3"],
    "lpa": ["lpa k=3", "lpa k=3 variances=varying covariances=equal"],
    "lca": [f"{RATED}; lca k=3"],
    "sweep": ["sweep", "sweep gmm", "sweep lpa", f"{RATED}; sweep lca", "sweep factor"],
    "outliers": [f"outliers method={name}" for name in ("mahalanobis", "lof", "isolation")],
    "nearest": ["nearest 1"],
    "stability": [f"{CLUSTERED}; stability by={name}" for name in ("bootstrap", "seed", "method")]
    + [f"{method}; stability" for method in [*METHODS, "pca", "factor n=3", "network"]],
    "verdict": [f"{method}; verdict" for method in [CLUSTERED, *METHODS]],
    "compare": [f"{CLUSTERED}; compare kmeans group"],
    "apply": [f"{CLUSTERED}; filter x1 != 2; apply kmeans", f"{CLUSTERED}; export k.model; apply k.model"],
    "outcome": [f"{CLUSTERED}; outcome target", f"{CLUSTERED}; outcome group", "lpa k=3; outcome target group"],
    "predictors": [f"{method}; predictors target group" for method in (CLUSTERED, "lpa k=3")],
    "split": ["split half by=group"],
    "card": ["card 1"],
    "name": [f"{CLUSTERED}; name 1 first"],
    "plot": [
        "plot scatter x1 x2 color=target",
        "plot scatter x1 x2 target color=group",
        "plot histogram x1",
        "plot box x*",
        "plot pairs",
        "plot clustermap",
    ],
    "zoom": [f"{CLUSTERED}; zoom x=0,1 y=0,1"],
    "mark": ['mark where="x1 > 1" into=high'],
    "sort": ["sort x1", "sort id"],
    "figure": [f"{CLUSTERED}; figure f.pdf"],
    "report": [f"pca n=2; {CLUSTERED}; report r.html"],
    "redo": [f"{CLUSTERED}; undo; redo"],
    "save": [f"{CLUSTERED}; save s.aster"],
    "source": ["save s.aster; source s.aster;results"],
    "expect": ['filter id != "none"; expect rows {rows}'],
    "bind": ["bind K pca"],
    "quit": [],
    **{
        name: [f"{CLUSTERED}; {name}"]
        for name in ("silhouette", "profile", "examples", "twin", "methods", "undo")
    },
}

# The powers of the rows and of the features that a method's time needs, where they are not 1.
ROW_POWERS = dict.fromkeys("umap tsne hclust dbscan hdbscan leiden sweep outliers silhouette".split(), 2)
FEATURE_POWERS = dict.fromkeys(
    "correlate pca parallel factor ica mca mds select pcr network gmm outliers verdict stability twin "
    "discover confirm lpa lca "
    "taxometric careless".split(),
    3,
)


def plain(random, rows, features):
    """Correlated scores in three overlapping groups."""
    return blobs(random, rows, features, 3, 0.7) + random.normal(size=(rows, 1))


def ties(random, rows, features):
    parts = [items(random, rows) for _ in range(0, features, 42)]
    return np.hstack(parts)[:, :features]


def duplicates(random, rows, features):
    """Half the rows are one row, and the rest are copies of a hundredth as many."""
    choices = random.integers(rows // 100, size=rows) * random.integers(2, size=rows)
    return plain(random, rows // 100, features)[choices]


def missing(random, rows, features):
    """About two rows in five lack a cell."""
    gone = random.random(size=(rows, features)) < 0.5 / features
    return np.where(gone, np.nan, plain(random, rows, features))


def kept(random, rows, features):
    """Ratings with one answer in fifty left out, in thousands of patterns."""
    gone = random.random(size=(rows, features)) < 0.02
    return np.where(gone, np.nan, ties(random, rows, features))


def lump(random, rows, features):
    """One huge tight cluster, and a row in a thousand far from it."""
    far = random.random(size=(rows, 1)) < 0.001
    return random.normal(size=(rows, features)) * np.where(far, 1000, 1)


def ordered(random, rows, features):
    values = plain(random, rows, features)
    return values[np.argsort(values[:, 0])]


DATA = {kind.__name__: kind for kind in (plain, ties, duplicates, missing, kept, lump, ordered)}
DATA |= {"categories": ties, "weights": ties}

# The options of `use` that go with a kind of data.
USE = {"kept": "missing=keep", "categories": "categories=x1:x{half}", "weights": "weight=w"}


def make_table(folder, data, rows, features):
    """The table's file, which is drawn from a fresh seed and kept until `make clean`."""
    path = folder / f"{data}-{rows}-{features}.csv"
    if path.exists():
        return path
    random = np.random.default_rng()
    values = DATA[data](random, rows, features)
    targets = np.nan_to_num(values[:, 0]) + random.normal(size=rows)
    answers = random.choice(["never", "rarely", "often"], rows)
    weights = random.lognormal(sigma=0.5, size=rows)
    layout = ("%d," if values.dtype.kind == "i" else "%.4f,") * features + "p%d,%.3f,g%d,%s,%.3f\n"

    partial = path.with_suffix(".partial")
    with partial.open("w") as file:
        file.write("".join(f"x{n + 1}," for n in range(features)) + "id,target,group,answer,w\n")
        for row in range(rows):
            others = (row, targets[row], row % 5, answers[row], weights[row])
            line = layout % (*values[row].tolist(), *others)
            file.write(line.replace("nan", ""))
    partial.rename(path)
    return path
