"""group, with 100,000 groups among a million rows."""

from job import Job, Peer

KEY = "let key = row * 7919 % 100000"


def in_polars(shape):
    import polars as pl

    frame = pl.read_csv(shape.csv)
    features = frame.columns
    frame = frame.with_columns(key=pl.int_range(1, pl.len() + 1) * 7919 % 100000)

    def run():
        groups = frame.group_by("key").agg(pl.len(), pl.col(features).mean())
        return {"means": groups.sort("key")["x1"].to_numpy()}

    return run


def gate(ours, theirs, shape):
    difference = abs(ours["columns"][:, 0] - theirs["means"]).max()
    return difference <= 1e-9, f"differs by {difference:.0e}"


JOBS = [
    Job(
        "group",
        "million",
        "group key mean=x*",
        Peer("polars", in_polars),
        1,
        gate,
        before=KEY,
        export="x1_mean",
        most_megabytes=3 * 88,
    )
]
