"""filter, let, score and describe, which should feel instant on a million rows."""

from job import Job, Peer


def job(command, compute, agrees):
    """`compute(frame)` is the same work in pandas, and `agrees(ours)` our matching figure."""

    def prepare(shape):
        import pandas as pd

        frame = pd.read_csv(shape.csv, float_precision="round_trip")
        return lambda: {"figure": compute(frame)}

    def gate(ours, theirs, shape):
        difference = abs(agrees(ours) - theirs["figure"])
        return difference <= 1e-9, f"differs by {difference:.0e}"

    peer = Peer("pandas", prepare)
    return Job(command.split()[0], "million", command, peer, 1, gate, most_seconds=0.05)


def kept_rows(frame):
    return len(frame[(frame.x1 > 0) & (frame.x2 + frame.x3 < 2)])


def computed_values(frame):
    return int((frame.mean(axis=1) * frame.x1**0.5).count())


def alpha(frame):
    items = frame.shape[1]
    return items / (items - 1) * (1 - frame.var().sum() / frame.sum(axis=1).var())


def first_sd(frame):
    frame.agg(["skew", "kurt"])
    return frame.describe().x1["std"]


JOBS = [
    job("filter x1 > 0 and x2 + x3 < 2", kept_rows, lambda ours: ours["rows"]),
    job("let y = mean(x*) * sqrt(x1)", computed_values, lambda ours: ours["n"]),
    job("score total x*", alpha, lambda ours: ours["alpha"]),
    job("describe", first_sd, lambda ours: ours["columns"][0]["sd"]),
]
