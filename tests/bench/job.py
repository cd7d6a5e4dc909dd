"""What a file in jobs/ declares: a list JOBS of Job.

Such a file is also imported by each peer's own Python, so it imports libraries inside functions.
"""

from dataclasses import dataclass
from typing import Callable, Optional, Union


@dataclass(frozen=True)
class Peer:
    """`prepare(shape)` does what is not to be timed, and returns the function that is.

    That function returns a dict of numbers and arrays for the gate. `shape.values` is the matrix,
    already scaled, and `shape.csv` the file that asterism opens.
    """

    name: str
    prepare: Callable
    environment: str = "main"  # or "hdbscan"


@dataclass(frozen=True)
class RPeer:
    """`code` defines `run <- function(data)`, which returns a named list for the gate."""

    name: str
    code: str


@dataclass(frozen=True)
class Job:
    """asterism opens the shape, chooses its features, and runs `before` and then `command`.

    Only `command` is timed; if it is None, the `open` is. `gate(ours, theirs, shape)` returns
    whether the quality is equal, and a few words with the figures. `ours` is the command's JSON
    object; with `export`, a COLS, ours["columns"] holds those columns as a matrix in file order.
    """

    name: str
    shape: str
    command: Optional[str]
    peer: Union[Peer, RPeer]
    goal: float
    gate: Callable
    before: str = ""
    export: str = ""
    most_megabytes: Optional[float] = None
    most_seconds: Optional[float] = None
    peer_shape: Optional[str] = None  # if the peer is timed on another shape
    file: Callable = lambda shape: shape.csv  # what asterism opens

    @property
    def title(self):
        return f"{self.name} {self.shape}"


def find_jobs():
    """Every job of jobs/*.py, in order of file name."""
    from importlib import import_module
    from pathlib import Path

    files = sorted(Path(__file__).parent.glob("jobs/*.py"))
    return [job for file in files for job in import_module(f"jobs.{file.stem}").JOBS]
