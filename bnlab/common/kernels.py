"""Compiled kernels, and the threads that run them."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

from bnlab.common.tasks import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map a function that releases the GIL over `items`, on the cores that this task may use."""
    items = list(items)
    if min(thread_count(), len(items)) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(function, items))
