"""The tables that jobs run on. Each is drawn from a fresh seed, and kept until `make clean`.

With a number in VARY, their rows and columns differ from the usual by amounts that it decides.
"""

import gzip
import os
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist")
BFI = Path(__file__).parents[2] / "data/samples/bfi.csv"
FEWEST_ROWS = 1000
TOPICS = 60
VARIANT = os.environ.get("VARY", "")


def varied(what, usual, least, most):
    if not VARIANT:
        return usual
    return least + zlib.crc32(f"{what} {VARIANT}".encode()) % (most - least + 1)


def items(random, rows):
    """Four-point items with one strong general factor and three weaker ones."""
    count = varied("items", 42, 25, 60)
    general = random.normal(size=(rows, 1))
    specific = random.normal(size=(rows, 3))[:, np.arange(count) % 3]
    latent = 0.7 * general + 0.35 * specific + 0.62 * random.normal(size=(rows, count))
    return 1 + np.digitize(latent + random.uniform(-0.4, 0.4, count), [-0.5, 0.3, 1.0])


def scores(random, rows):
    """Weakly and strongly correlated scale scores, without groups."""
    loadings = np.array([-0.3, -0.2, -0.35, -0.7, -0.25, 0.8, 0.82, 0.9])
    loadings = np.resize(loadings, varied("scores", 8, 8, 11))
    general = random.normal(size=(rows, 1))
    return general * loadings + np.sqrt(1 - loadings**2) * random.normal(size=(rows, len(loadings)))


def blobs(random, rows, columns, groups, spread):
    centres = random.normal(scale=spread, size=(groups, columns))
    return centres[random.integers(groups, size=rows)] + random.normal(size=(rows, columns))


def pixels(random, rows):
    parts = [
        np.frombuffer(gzip.decompress(file.read_bytes()), np.uint8, offset=16)
        for file in (FASHION / f"{part}-images-idx3-ubyte.gz" for part in ("train", "t10k"))
    ]
    return random.permutation(np.concatenate(parts).reshape(-1, 784))[:rows].astype(int)


def images(random, rows):
    centred = pixels(random, rows) / 255
    centred -= centred.mean(axis=0)
    vectors = np.linalg.eigh(centred.T @ centred)[1]
    return centred @ vectors[:, ::-1][:, : varied("images", 50, 30, 70)]


def million(random, rows):
    return blobs(random, rows, varied("million", 10, 5, 15), 12, 1.5)


def embeddings(random, rows):
    """Rows of unit length: overlapping topics in 24 dimensions, turned into many, with noise.

    Row i is of topic i % TOPICS.
    """
    columns = varied("embeddings", 384, 256, 512)
    axes = np.linalg.qr(random.normal(size=(columns, 24)))[0]
    centres = random.normal(size=(TOPICS, 24))
    values = (centres[np.arange(rows) % TOPICS] + random.normal(size=(rows, 24))) @ axes.T
    values += random.normal(scale=0.1, size=(rows, columns))
    return values / np.linalg.norm(values, axis=1, keepdims=True)


def bfi(random, rows):
    answers = np.genfromtxt(BFI, delimiter=",", skip_header=1)[:, :25]
    return random.permutation(answers[~np.isnan(answers).any(axis=1)])[:rows].astype(int)


# name: rows, how to draw them, and the scale= of `use`
RECIPES = {
    "class": (1000, items, "z"),
    "survey": (35000, items, "z"),
    "scores": (35000, scores, "z"),
    "few_scores": (2000, scores, "z"),
    "bfi": (2436, bfi, "z"),
    "pixels": (70000, pixels, "none"),
    "images": (70000, images, "none"),
    "million": (1000000, million, "none"),
    "embeddings": (200000, embeddings, "none"),
    "wide": (200, lambda random, rows: random.normal(size=(rows, 20000)), "none"),
    "plane": (500000, lambda random, rows: blobs(random, rows, 2, 12, 4), "none"),
}


@dataclass
class Shape:
    name: str
    folder: Path
    fraction: float

    @property
    def rows(self):
        usual = RECIPES[self.name][0]
        full = varied(f"{self.name} rows", usual, usual // 2, usual)
        return max(min(FEWEST_ROWS, full), round(full * self.fraction))

    @property
    def columns(self):
        return np.load(self.csv.with_suffix(".npy"), mmap_mode="r").shape[1]

    @property
    def scale(self):
        return RECIPES[self.name][2]

    @property
    def csv(self):
        return self.folder / f"{self.name}-{self.rows}.csv"

    @cached_property
    def values(self):
        values = np.load(self.csv.with_suffix(".npy")).astype(float)
        return (values - values.mean(axis=0)) / values.std(axis=0) if self.scale == "z" else values

    def make(self):
        """Writes the same rounded values twice: as text for asterism, and for the peers."""
        if self.csv.exists():
            return
        values = RECIPES[self.name][1](np.random.default_rng(), self.rows).round(5)
        np.save(self.csv.with_suffix(".npy"), values)

        partial = self.csv.with_suffix(".partial")
        header = ",".join(f"x{column + 1}" for column in range(values.shape[1]))
        style = "%d" if values.dtype.kind == "i" else "%.5f"
        np.savetxt(partial, values, fmt=style, delimiter=",", header=header, comments="")
        partial.rename(self.csv)
