"""Methods that read the graph of neighbours, on embeddings, beside faiss's HNSW graph alone."""

from job import Job, Peer

LOF_NEIGHBOURS = 20
LOF_ROWS = 30
MAP_ROWS = 5000


def graph_peer(shape):
    import faiss

    values = shape.values.astype("float32")

    def run():
        index = faiss.IndexHNSWFlat(values.shape[1], 16)
        index.add(values)
        return {"neighbours": index.search(values, 16)[1]}

    return run


def topics_of(shape):
    import numpy as np
    from shapes import TOPICS

    return np.arange(shape.rows) % TOPICS


def exact_neighbours(values, rows, count):
    import faiss

    squares, found = faiss.knn(values[rows], values, count + 1)
    return found[:, 1:], squares[:, 1:] ** 0.5


def leiden_gate(ours, theirs, shape):
    """On the peer's graph, our clusters must be as good as the topics that made the rows."""
    import numpy as np

    neighbours = theirs["neighbours"][:, 1:]

    def modularity(labels):
        ends = labels[neighbours]
        chance = np.bincount(labels) @ np.bincount(ends.ravel(), minlength=labels.max() + 1)
        return (ends == labels[:, None]).mean() - chance / labels.size / ends.size

    found = modularity(ours["columns"][:, 0].astype(int))
    planted = modularity(topics_of(shape))
    return found >= planted - 0.01, f"modularity {found:.3f} against the topics' {planted:.3f}"


def umap_gate(ours, theirs, shape):
    """Neighbours on the map must share a topic as often as those in the peer's graph."""
    import numpy as np

    topics, rows = topics_of(shape), np.arange(min(MAP_ROWS, shape.rows))
    mapped = exact_neighbours(np.ascontiguousarray(ours["columns"], "float32"), rows, 15)[0]
    found, wanted = [(topics[lists] == topics[rows, None]).mean() for lists in (mapped, theirs["neighbours"][rows, 1:])]
    return found >= 0.95 * wanted, f"{found:.1%} of neighbours share a topic, against {wanted:.1%}"


def hdbscan_gate(ours, theirs, shape):
    """An exact tree takes minutes here, so the clusters are set against the topics."""
    import numpy as np

    labels, topics = ours["columns"][:, 0].astype(int), topics_of(shape)
    counts = np.array([np.bincount(topics[labels == label]).max() for label in range(1, labels.max() + 1)])
    purity = counts.sum() / (labels > 0).sum()
    return purity >= 0.98, f"{purity:.1%} of clustered rows are of their cluster's topic"


def lof_gate(ours, theirs, shape):
    """Against the definition, for the rows that scored highest and as many others."""
    import numpy as np

    values, scores = shape.values.astype("float32"), ours["columns"][:, 0]
    rows = np.concatenate([np.argsort(scores)[-LOF_ROWS // 2 :], np.arange(LOF_ROWS // 2)])

    def reach(some):
        lists, distances = exact_neighbours(values, some, LOF_NEIGHBOURS)
        radii = exact_neighbours(values, lists.ravel(), LOF_NEIGHBOURS)[1][:, -1]
        return lists, np.maximum(distances, radii.reshape(lists.shape)).sum(axis=1)

    lists, own = reach(rows)
    exact = (own[:, None] / reach(lists.ravel())[1].reshape(lists.shape)).mean(axis=1)
    worst = np.abs(scores[rows] / exact - 1).max()
    return worst <= 0.02, f"factors within {worst:.1%}"


def job(name, command, goal, gate, export):
    return Job(name, "embeddings", command, FAISS, goal, gate, export=export, most_megabytes=2457)


FAISS = Peer("faiss", graph_peer)

JOBS = [
    job("umap", "umap", 8, umap_gate, "umap.1 umap.2"),
    job("hdbscan", "hdbscan", 5, hdbscan_gate, "hdbscan"),
    job("outliers lof", "outliers method=lof", 5, lof_gate, "outliers"),
    job("leiden", "leiden", 5, leiden_gate, "leiden"),
]
