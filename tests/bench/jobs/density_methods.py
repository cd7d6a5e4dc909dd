"""Hierarchical and density-based clustering, and outlier scores."""

from job import Job, Peer


def linkage_job(method, most_megabytes):
    def prepare(shape):
        import fastcluster

        values = shape.values
        link = fastcluster.linkage_vector if method == "ward" else fastcluster.linkage
        return lambda: {"heights": link(values, method)[:-21:-1, 2]}

    def gate(ours, theirs, shape):
        difference = max(abs(ours["heights"] / theirs["heights"] - 1))
        return difference <= 1e-8, f"heights differ by {difference:.0e}"

    command = f"hclust linkage={method} k=5"
    peer = Peer("fastcluster", prepare)
    return Job(f"hclust {method}", "scores", command, peer, 8, gate, most_megabytes=most_megabytes)


def dbscan_job(shape_name, eps, peer_name, goal):
    def prepare(shape):
        if peer_name == "oneDAL":
            from sklearnex.cluster import DBSCAN
        else:
            from sklearn.cluster import DBSCAN

        def run():
            # With our tolerance, or rounding would decide the pairs that lie exactly eps apart.
            fit = DBSCAN(eps=eps * (1 + 1e-9), min_samples=10, n_jobs=-1).fit(shape.values)
            return {"labels": fit.labels_, "core": len(fit.core_sample_indices_)}

        return run

    def gate(ours, theirs, shape):
        """A border row of two clusters may go to either, but these counts are fixed."""
        labels = theirs["labels"]
        counts = (labels.max() + 1, (labels < 0).sum(), theirs["core"])
        same = counts == (ours["clusters"], ours["noise"], ours["core"])
        return same, f"{ours['clusters']} clusters against {counts[0]}"

    command = f"dbscan eps={eps} min_samples=10"
    return Job(f"dbscan eps={eps}", shape_name, command, Peer(peer_name, prepare), goal, gate)


def hdbscan_peer(shape):
    """fast_hdbscan does not count the row itself among min_samples."""
    from fast_hdbscan import HDBSCAN

    values = shape.values
    return lambda: {"labels": HDBSCAN(min_cluster_size=50, min_samples=9).fit_predict(values)}


def hdbscan_gate(ours, theirs, shape):
    from sklearn.metrics import adjusted_rand_score

    agreement = adjusted_rand_score(ours["columns"][:, 0], theirs["labels"])
    return agreement >= 0.98, f"ARI {agreement:.4f} with the peer's labels"


def hdbscan_job(shape_name, goal):
    command = "hdbscan min_cluster_size=50 min_samples=10"
    peer = Peer("fast_hdbscan", hdbscan_peer, "hdbscan")
    return Job("hdbscan", shape_name, command, peer, goal, hdbscan_gate, export="hdbscan")


def outlier_scores(method, values):
    from sklearn.covariance import MinCovDet
    from sklearn.ensemble import IsolationForest
    from sklearn.neighbors import LocalOutlierFactor

    if method == "mahalanobis":
        return MinCovDet(random_state=42).fit(values).mahalanobis(values)
    if method == "lof":
        return -LocalOutlierFactor(n_jobs=-1).fit(values).negative_outlier_factor_
    return -IsolationForest(random_state=42).fit(values).score_samples(values)


def outliers_job(method, least_correlation):
    """Two forests of scikit-learn's own correlate at about 0.96."""

    def prepare(shape):
        values = shape.values
        return lambda: {"scores": outlier_scores(method, values)}

    def gate(ours, theirs, shape):
        import numpy as np

        correlation = np.corrcoef(ours["columns"][:, 0], theirs["scores"])[0, 1]
        return correlation >= least_correlation, f"scores correlate at {correlation:.4f}"

    command = f"outliers method={method}"
    peer = Peer("scikit-learn", prepare)
    return Job(f"outliers {method}", "scores", command, peer, 5, gate, export="outliers")


JOBS = [
    linkage_job("ward", 200),
    linkage_job("average", 1000),
    dbscan_job("scores", 0.9, "oneDAL", 4),
    dbscan_job("plane", 0.03, "scikit-learn", 8),
    hdbscan_job("scores", 3),
    hdbscan_job("plane", 20),
    outliers_job("mahalanobis", 0.99),
    outliers_job("lof", 0.999999),
    outliers_job("isolation", 0.93),
]
