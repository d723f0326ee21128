"""What a benchmark case is. Each module in cases/ lists its own in `CASES`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"


@dataclass(frozen=True)
class Case:
    """One timed job.

    `prepare` loads the input, untimed, and returns the job. The job runs once to warm up and is
    then timed. A job that times itself, as a peer in another process must, returns `Seconds`.
    `prepare` raises `NotInstalled` where its peer is absent.
    """

    name: str
    prepare: Callable[[], Callable[[], object]]
    target: float | None = None  # at most, in Y
    published_peer: tuple[str, float] | None = None  # the fastest peer and its time in Y
    peer_of: str | None = None  # this case runs a peer on the job of the case so named
    ten_times: str | None = None  # this case is the case so named at ten times the size
    slow: bool = False  # over about ten seconds: run once, with no warm-up
    command: bool = False  # the job is another process, whose memory alone counts


class Seconds(float):
    """The time that a job measured for itself."""


class NotInstalled(Exception):
    """A peer is not on this machine."""
