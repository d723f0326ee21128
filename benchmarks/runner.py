"""Time bnlab and its peers, and print Markdown tables: `python -m benchmarks [PATTERN]`.

Each case runs in a new process, so that its peak memory is its own.
"""

import argparse
import importlib
import multiprocessing
import os
import pkgutil
import re
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import psutil

from benchmarks import cases
from benchmarks.harness import SHARED, Case, NotInstalled, Seconds

# A wait longer than this, in seconds, breaks a train of thought.
PATIENCE = 10


def measure_y() -> float:
    """The unit of time: NumPy drawing one published evolution run's noise on one thread."""
    generator = np.random.default_rng(0)
    started = time.perf_counter()
    for _ in range(1000):
        generator.standard_normal((20, 8778), dtype=np.float32)
    return time.perf_counter() - started


def load(area: str) -> dict[str, Case]:
    return {case.name: case for case in importlib.import_module(f"{cases.__name__}.{area}").CASES}


def time_case(case: Case) -> dict[str, float]:
    """The median time of up to five runs, and the most memory that the process tree held."""
    job, times, peak, done = case.prepare(), [], [0], threading.Event()

    def watch_memory() -> None:
        process = psutil.Process()
        while True:
            try:
                family = process.children(recursive=True) + [process] * (not case.command)
                peak.append(sum(member.memory_info().rss for member in family))
            except psutil.NoSuchProcess:
                continue
            if done.wait(0.01 if len(peak) < 100 else 0.1):
                return

    if not case.slow:
        job()
    watcher = threading.Thread(target=watch_memory, daemon=True)
    watcher.start()
    while not times or (not case.slow and len(times) < 5 and sum(times) < 1):
        started = time.perf_counter()
        result = job()
        times.append(result if isinstance(result, Seconds) else time.perf_counter() - started)
    done.set()
    watcher.join()
    return {"seconds": float(np.median(times)), "megabytes": max(peak) / 1e6}


def measure(area: str, name: str) -> dict[str, float] | None:
    try:
        return time_case(load(area)[name])
    except NotInstalled:
        return None


def run_apart(area: str, name: str) -> dict[str, float] | None:
    context = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
    context.set_forkserver_preload(["bnlab.study.study", "bnlab.analysis.networks"])
    with ProcessPoolExecutor(1, context) as process:
        return process.submit(measure, area, name).result()


def describe(case: Case, known: dict[str, Case], results: dict[str, dict], y: float) -> tuple:
    """A case's row of the table, and its gap: above 1 it is short of what is asked of it."""
    seconds, notes = results[case.name]["seconds"], []
    gaps = [seconds / y / case.target if case.target else 0 if case.slow else seconds / PATIENCE]
    if case.published_peer:
        peer, peer_y = case.published_peer
        notes.append(f"{peer_y * y / seconds:,.0f}× {peer} (reference time)")
    notes += [
        f"{results[name]['seconds'] / seconds:,.1f}× {name.partition(' (')[0]}"
        for name in results
        if known[name].peer_of == case.name
    ]
    if case.ten_times in results:
        growth = seconds / results[case.ten_times]["seconds"]
        memory = results[case.name]["megabytes"] / results[case.ten_times]["megabytes"]
        notes.append(f"{growth:.1f}× the time and {memory:.1f}× the memory of a tenth")
    target = f"{case.target:g}{'' if gaps[0] <= 1 else ' **missed**'}" if case.target else ""
    cells = [case.name, f"{seconds:.3g}", f"{seconds / y:.3g}", target]
    return [*cells, f"{results[case.name]['megabytes']:,.0f}", "; ".join(notes)], max(gaps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="matched against 'area: name'")
    options = parser.parse_args()
    os.environ.setdefault("BNLAB_DATA", str(SHARED / "data"))

    areas = {module.name: load(module.name) for module in pkgutil.iter_modules(cases.__path__)}
    known = {name: case for area in areas.values() for name, case in area.items()}
    results, y = {}, float(np.median([measure_y() for _ in range(3)]))
    for area, own in areas.items():
        for name in own:
            if re.search(options.pattern, f"{area}: {name}"):
                result = run_apart(area, name)
                print(f"{area}: {name}: {result or 'not installed'}", file=sys.stderr)
                results |= {name: result} if result else {}

    print(f"Y = {y:.2f} s on {os.cpu_count()} cores")
    gaps = {}
    for area, own in areas.items():
        ours = [case for name, case in own.items() if name in results and not case.peer_of]
        if ours:
            print(f"\n### {area.capitalize()}\n\n| Job | Seconds | Y | Target | Peak MB | Ratios |")
            print("|---|--:|--:|--:|--:|---|")
        for case in ours:
            row, gaps[case.name] = describe(case, known, results, y)
            print(f"| {' | '.join(row)} |")
    print(f"\nWidest gaps, as a share of the target (or of a {PATIENCE} s wait):\n")
    for name in sorted(gaps, key=gaps.__getitem__, reverse=True)[:10]:
        print(f"- {gaps[name]:.2f}: {name}")
