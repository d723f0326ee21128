"""Independent tasks, on this machine's cores or on a Dask cluster."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, Literal, TypeVar

import joblib
from threadpoolctl import ThreadpoolController, threadpool_limits

from bnlab.common.errors import BnlabError

Result = TypeVar("Result")

SCHEDULER_VARIABLE = "BNLAB_SCHEDULER"

_in_task: ContextVar[bool] = ContextVar("in_task", default=False)


def thread_count() -> int:
    """Threads that the caller may start: one inside a task, whose siblings hold the other cores."""
    if _in_task.get():
        return 1
    # joblib sets this variable in its worker processes, so GridSearchCV does not oversubscribe.
    return int(os.environ.get("NUMBA_NUM_THREADS") or _cores())


@functools.cache
def _cores() -> int:
    return joblib.cpu_count()


def one_blas_thread() -> contextlib.AbstractContextManager[object]:
    """For a run of short products, which the linear algebra's waiting threads only slow down."""
    return _thread_pools().limit(limits=1, user_api="blas")


@functools.cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()  # Finding them takes as long as a small fit.


@functools.cache
def connect(address: str) -> Any:
    """A client of the Dask scheduler at `address`, kept for the life of the process."""
    try:
        from distributed import Client
    except ImportError:
        raise BnlabError(
            "A scheduler needs Dask: install bnlab with its [cluster] extra."
        ) from None
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError):
        raise BnlabError(
            f"No Dask scheduler answers at {address}. Give the address that it printed on starting."
        ) from None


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

    Threads suit kernels, which release the GIL; plain Python needs `prefer="processes"`. Where
    BNLAB_SCHEDULER holds an address, the tasks go to that cluster.
    """
    calls = list(argument_tuples)
    if len(calls) < 2 or _in_task.get():
        return [function(*arguments) for arguments in calls]
    with contextlib.ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        n_jobs = thread_count()
        if address := os.environ.get(SCHEDULER_VARIABLE):
            stack.enter_context(joblib.parallel_config("dask", client=connect(address)))
            n_jobs = -1
        results = joblib.Parallel(n_jobs, prefer=prefer, return_as="generator")(
            joblib.delayed(_as_task)(function, arguments) for arguments in calls
        )
        return list(_with_progress(results, description, len(calls)))


def _with_progress(results: Iterable[Result], description: str, total: int) -> Iterable[Result]:
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    # tqdm's notebook bar does not honour this variable by itself.
    if not watched or os.environ.get("TQDM_DISABLE"):
        return results
    from tqdm.auto import tqdm

    return tqdm(results, description, total, leave=False, delay=2)
