"""Independent tasks, on this machine's cores or on whatever joblib backend is active."""

import os
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, Literal, TypeVar

import joblib
from tqdm import tqdm

Result = TypeVar("Result")

_in_task: ContextVar[bool] = ContextVar("in_task", default=False)


def thread_count() -> int:
    """Threads that the caller may start: one inside a task, whose siblings hold the other cores."""
    if _in_task.get():
        return 1
    # joblib sets this variable in its worker processes, so GridSearchCV does not oversubscribe.
    return int(os.environ.get("NUMBA_NUM_THREADS") or joblib.cpu_count())


def _as_task(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    token = _in_task.set(True)
    try:
        return function(*arguments)
    finally:
        _in_task.reset(token)


def run_tasks(
    function: Callable[..., Result],
    argument_tuples: Iterable[tuple[Any, ...]],
    description: str,
    prefer: Literal["threads", "processes"] = "threads",
) -> list[Result]:
    """Return `function(*arguments)` for each tuple, in order, showing progress on a long wait.

    Threads suit kernels, which release the GIL; plain Python needs `prefer="processes"`.
    """
    tasks = [joblib.delayed(_as_task)(function, arguments) for arguments in argument_tuples]
    parallel = joblib.Parallel(
        n_jobs=thread_count() if len(tasks) > 1 else 1, prefer=prefer, return_as="generator"
    )
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return list(
        tqdm(parallel(tasks), description, len(tasks), leave=False, delay=2, disable=not watched)
    )
