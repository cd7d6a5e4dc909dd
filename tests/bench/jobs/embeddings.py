"""UMAP and t-SNE."""

from job import Job, Peer

NEIGHBOURS = 15
CHECKED_ROWS = 10000
PAIRED_ROWS = 1000


def umap_peer(shape):
    """Without a seed, which would hold umap-learn to one thread."""
    from umap import UMAP

    values = shape.values
    return lambda: {"map": UMAP().fit_transform(values)}


def tsne_peer(shape):
    from sklearnex.manifold import TSNE

    values = shape.values
    return lambda: {"map": TSNE(random_state=42).fit_transform(values)}


def nearest(values, rows):
    """The nearest other rows of each of `rows`."""
    import numpy as np

    norms = (values**2).sum(axis=1)
    found = []
    for part in np.array_split(rows, 1 + len(rows) // 200):
        costs = norms - 2 * values[part] @ values.T
        costs[np.arange(len(part)), part] = np.inf
        found.append(np.argpartition(costs, NEIGHBOURS, axis=1)[:, :NEIGHBOURS].copy())
    return np.concatenate(found)


def distance_ranks(values):
    import numpy as np

    norms = (values**2).sum(axis=1)
    costs = norms[:, None] + norms - 2 * values @ values.T
    return costs[np.triu_indices(len(values), 1)].argsort().argsort()


def gate(ours, theirs, shape):
    """As many neighbours kept, within 5%, and distances as well ordered, within 0.05."""
    import numpy as np

    rows = np.random.default_rng(0).permutation(shape.rows)[:CHECKED_ROWS]
    paired = rows[:PAIRED_ROWS]
    true_neighbours = nearest(shape.values, rows)
    true_ranks = distance_ranks(shape.values[paired])

    kept, order = [], []
    for positions in (ours["columns"], np.asarray(theirs["map"], float)):
        shared = nearest(positions, rows)[:, :, None] == true_neighbours[:, None, :]
        kept.append(shared.any(axis=2).mean())
        order.append(np.corrcoef(true_ranks, distance_ranks(positions[paired]))[0, 1])

    ratio, gain = kept[0] / kept[1], order[0] - order[1]
    words = f"{ratio:.0%} as many neighbours kept, rank correlation {gain:+.3f}"
    return ratio >= 0.95 and gain >= -0.05, words


def job(command, peer, shape, goal):
    limit = 500 if shape == "images" else None
    columns = f"{command}.1 {command}.2"
    return Job(command, shape, command, peer, goal, gate, export=columns, most_megabytes=limit)


UMAP_LEARN = Peer("umap-learn", umap_peer)
ONEDAL = Peer("oneDAL", tsne_peer)

JOBS = [
    job("umap", UMAP_LEARN, "class", 10),
    job("umap", UMAP_LEARN, "survey", 10),
    job("umap", UMAP_LEARN, "images", 10),
    job("tsne", ONEDAL, "class", 2),
    job("tsne", ONEDAL, "survey", 12),
    job("tsne", ONEDAL, "images", 12),
]
