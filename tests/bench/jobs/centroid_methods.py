"""k-means, silhouettes, sweeps and mixtures."""

from job import Job, Peer

SWEPT = range(2, 11)

# The peers' starts and stopping rules.
KMEANS_EFFORT = "n_init=10 max_iter=300 tol=0.0001"
GMM_EFFORT = "n_init=1 max_iter=100 tol=0.001"


def onedal_kmeans(values, k):
    from sklearnex.cluster import KMeans

    return KMeans(k, n_init=10, random_state=42).fit(values)


def inertia_gate(ours, theirs, shape):
    excess = ours["inertia"] / theirs["inertia"] - 1
    return excess <= 0.005, f"inertia {excess:+.3%}"


def kmeans_job(shape_name, k, goal):
    def prepare(shape):
        values = shape.values
        return lambda: {"inertia": onedal_kmeans(values, k).inertia_}

    command = f"kmeans k={k} {KMEANS_EFFORT}"
    return Job(f"kmeans k={k}", shape_name, command, Peer("oneDAL", prepare), goal, inertia_gate)


def many_centres_job(shape_name, k, goal, most_megabytes=None):
    def prepare(shape):
        """faiss is given all the rows; by default it would train on 256 for each centre."""
        import faiss

        values = shape.values.astype("float32")

        def run():
            fit = faiss.Kmeans(values.shape[1], k, niter=25, max_points_per_centroid=len(values))
            fit.train(values)
            return {"inertia": fit.assign(values)[0].sum(dtype=float)}

        return run

    command = f"kmeans k={k} n_init=1 max_iter=25"
    return Job(f"kmeans k={k}", shape_name, command, Peer("faiss", prepare), goal, inertia_gate,
               most_megabytes=most_megabytes)


def silhouette_peer(shape):
    """The labels come from a rule that both sides can follow exactly."""
    import numpy as np
    from sklearn.metrics import silhouette_score

    values = shape.values
    labels = np.loadtxt(shape.csv, delimiter=",", skiprows=1, usecols=7)
    labels = np.digitize(labels, [-0.8, -0.25, 0.25, 0.8], right=True)
    return lambda: {"mean": silhouette_score(values, labels)}


def silhouette_gate(ours, theirs, shape):
    difference = abs(ours["mean"] - theirs["mean"])
    return difference <= 1e-6, f"mean differs by {difference:.0e}"


def sweep_peer(shape):
    from sklearn.metrics import silhouette_score

    def run():
        fits = [onedal_kmeans(shape.values, k) for k in SWEPT]
        return {
            "inertia": [fit.inertia_ for fit in fits],
            "silhouette": [silhouette_score(shape.values, fit.labels_) for fit in fits],
        }

    return run


def sweep_gate(ours, theirs, shape):
    excess = max(ours["inertia"] / theirs["inertia"]) - 1
    difference = abs(ours["silhouette"][0] - theirs["silhouette"][0])
    return excess <= 0.005 and difference <= 0.002, f"inertia at worst {excess:+.3%}"


def gmm_job(shape_name, k):
    def prepare(shape):
        from sklearn.mixture import GaussianMixture

        values = shape.values
        return lambda: {"per_row": GaussianMixture(k, random_state=42).fit(values).lower_bound_}

    def gate(ours, theirs, shape):
        gain = (ours["log_likelihood"] / shape.rows - theirs["per_row"]) / shape.values.shape[1]
        return gain >= -0.01, f"log-likelihood {gain:+.4f} per row and feature"

    command = f"gmm k={k} {GMM_EFFORT}"
    return Job(f"gmm k={k}", shape_name, command, Peer("scikit-learn", prepare), 5, gate)


JOBS = [
    kmeans_job("class", 3, 2),
    kmeans_job("scores", 5, 4),
    kmeans_job("images", 10, 4),
    kmeans_job("million", 12, 8),
    many_centres_job("embeddings", 256, 4, most_megabytes=4 * 200000 * 384 * 8 / 2**20),
    many_centres_job("pixels", 256, 4),
    Job(
        "silhouette",
        "scores",
        "silhouette of=band",
        Peer("scikit-learn", silhouette_peer),
        40,
        silhouette_gate,
        before="let band = if(x8 > 0.8, 4, if(x8 > 0.25, 3, if(x8 > -0.25, 2, if(x8 > -0.8, 1, 0))))",
    ),
    Job("sweep k=2..10", "scores", f"sweep kmeans k=2..10 {KMEANS_EFFORT}",
        Peer("oneDAL", sweep_peer), 50, sweep_gate),
    gmm_job("scores", 5),
    gmm_job("images", 10),
]
