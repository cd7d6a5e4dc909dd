"""Simulates the files of recipes.md. Run it in this folder; it needs NumPy and pandas."""

import numpy as np
import pandas as pd

random = np.random.default_rng(2024)
PACKED = {"method": "gzip", "mtime": 0}


def orders(month, customers):
    """Three kinds of customer, by how often they buy and how much they spend. Some orders are
    refunds."""
    kinds = [(0.55, 1.5, 18), (0.3, 14, 22), (0.15, 4, 190)]
    rows = []
    for customer in customers:
        _, rate, spend = kinds[random.choice(3, p=[kind[0] for kind in kinds])]
        for _ in range(1 + random.poisson(rate)):
            amount = spend * random.lognormal(0, 0.3) * (-1 if random.random() < 0.02 else 1)
            day = f"2024-{month:02}-{random.integers(1, 31):02}"
            rows.append((day, f"C{customer:04}", round(amount, 2)))
    return pd.DataFrame(rows, columns=["date", "customer", "amount"]).sort_values("date")


def tickets(count):
    """A text's vector is the mean of a random vector for each of its words, at unit length."""
    topics = {
        "invoice refund charged payment card billing": "my {} and {} look wrong after the {}",
        "password login locked account reset code": "cannot get past {} or {} since the {}",
        "parcel courier delivery tracking late address": "where is the {} with {} and {}",
        "crash freezes update screen battery app": "since today {} then {} and {}",
    }
    vectors = {}
    rows = []
    for _ in range(count):
        words, frame = list(topics.items())[random.integers(len(topics))]
        centre = vectors.setdefault(words, random.normal(size=32))
        chosen = random.choice(words.split(), 3, replace=False)
        parts = [vectors.setdefault(word, centre + random.normal(size=32)) for word in chosen]
        vector = np.mean(parts, axis=0) + random.normal(size=32)
        rows.append((frame.format(*chosen), vector / np.linalg.norm(vector)))
    return pd.DataFrame(rows, columns=["text", "embedding"])


def counts(genes, cells):
    """Three types of cell, of which each raises its own eight genes eightfold. Cells differ in
    depth."""
    types = random.choice(3, cells, p=[0.5, 0.3, 0.2])
    rates = np.tile(random.lognormal(0.3, 0.8, (genes, 1)), cells)
    for kind in range(3):
        rates[8 * kind : 8 * kind + 8, types == kind] *= 8
    table = pd.DataFrame(random.poisson(rates * random.lognormal(0, 0.3, cells)))
    table.columns = [f"cell{cell + 1}" for cell in range(cells)]
    table.insert(0, "gene", [f"G{gene + 1}" for gene in range(genes)])
    return table


def pump(hours):
    """Flow follows the day, and power and heat follow flow. On 17 June the bearing runs hot for six
    hours; on 20 June the flow drops for three while the power does not."""
    time = pd.date_range("2024-06-01", periods=hours, freq="h")
    flow = 50 + 10 * np.sin(2 * np.pi * np.arange(hours) / 24) + random.normal(0, 1, hours)
    log = pd.DataFrame({"time": time, "flow": flow})
    log["power"] = 0.2 * flow + random.normal(0, 0.15, hours)
    log["heat"] = 30 + 0.5 * flow + random.normal(0, 0.5, hours)
    log.loc[394:399, "heat"] += 4
    log.loc[462:464, "flow"] -= 8
    return log.round({"flow": 2, "power": 2, "heat": 2})


orders(3, range(1, 401)).to_csv("march.csv.gz", index=False, compression=PACKED)
orders(4, range(201, 501)).to_csv("april.csv.gz", index=False, compression=PACKED)
tickets(240).to_json(
    "tickets.jsonl.gz", orient="records", lines=True, double_precision=3, compression=PACKED
)
counts(120, 200).to_csv("counts.tsv.gz", sep="\t", index=False, compression=PACKED)
pump(21 * 24).to_csv("pump.csv.gz", index=False, compression=PACKED)
