"""Notebook 06: what the evolution does to a tree, on training posts and on new ones."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd
from IPython.display import display as display_widget
from matplotlib.figure import Figure

from bnlab.analysis.evolution_run import EvolutionRun, run_evolution
from bnlab.views import display
from bnlab.views.evolution_widget import EvolutionWidget
from bnlab.views.style import BLUE, GREY, INK, ORANGE

if TYPE_CHECKING:
    from bnlab.study.study import Study

_PANELS_IN_A_ROW = 3


def study_run(study: Study, name: str, other_seed: bool = False) -> EvolutionRun:
    """A group's run with the study's own settings, and its seed or the next."""
    settings, seed = study.settings.evolution.model_dump(), study.settings.seed + other_seed
    run = partial(run_evolution, study.groups[name], seed=seed, **settings)
    return study.cached("evolution", run, name, settings, seed)


def show_curves(study: Study) -> None:
    """Each group's curves, where they end, and what that says of the evolution."""
    runs = [study_run(study, name) for name in study.groups]
    settings = study.settings.evolution
    display.say(
        f"This study evolves {settings.mu:,} parents and {settings.lam:,} children for "
        f"{settings.n_iter:,} generations, with sigma {settings.sigma:g} and "
        f"{settings.selection} selection."
    )
    display.figure(
        curves_figure(runs),
        "Accuracy of the best tree so far, by generation. TAN and the majority rate are measured "
        "on the held-out posts.",
    )
    ends = 100 * pd.DataFrame(
        {
            "first trees, training": [run.history["best_so_far"].iloc[0] for run in runs],
            "evolved, training": [run.training for run in runs],
            "first trees, held out": [run.history["held_out"].iloc[0] for run in runs],
            "evolved, held out": [run.held_out for run in runs],
            "TAN, held out": [run.tan for run in runs],
            "majority, held out": [run.majority for run in runs],
        },
        list(study.groups),
    )
    caption = "Accuracy (%) of the best of the first, random trees, and of the evolved tree."
    display.table(ends, caption, decimals=1)
    mean = ends.mean()
    training, held_out = (
        mean[f"evolved, {posts}"] - mean[f"first trees, {posts}"]
        for posts in ("training", "held out")
    )
    display.finding(
        f"Evolving a tree for {settings.n_iter:,} generations changes its accuracy by "
        f"{training:+z.1f} points on the training posts and by {held_out:+z.1f} on posts that it "
        f"never saw, where it ends at {mean['evolved, held out']:.1f}% against TAN's "
        f"{mean['TAN, held out']:.1f}% (one split{', mean of the groups' * (len(runs) > 1)})."
    )


def curves_figure(runs: list[EvolutionRun]) -> Figure:
    """A panel for each run: training and held-out accuracy, against TAN and the majority rate."""
    n_columns = min(len(runs), _PANELS_IN_A_ROW)
    n_rows = -(-len(runs) // n_columns)
    figure = Figure(figsize=(4.5 + 1.7 * n_columns, 0.7 + 2.9 * n_rows))
    for number, run in enumerate(runs):
        axes = figure.add_subplot(n_rows, n_columns, number + 1)
        curves = 100 * run.history.set_index("generation")
        for column, colour, dashes, label in [
            ("best_so_far", ORANGE, "--", "evolved tree, training posts"),
            ("held_out", BLUE, "-", "evolved tree, held-out posts"),
        ]:
            axes.plot(curves[column], color=colour, ls=dashes, ds="steps-post", label=label)
        axes.axhline(100 * run.tan, color=INK, lw=1, label="TAN")
        low, high = axes.get_ylim()
        axes.axhline(100 * run.majority, color=GREY, ls=":", label="majority rate")
        if 100 * run.majority < low - 2 * (high - low):  # so far down that the curves would be flat
            axes.set_ylim(low - 0.15 * (high - low), high)
            below = f"↓ majority rate {run.majority:.1%}"
            axes.text(0.98, 0.03, below, transform=axes.transAxes, ha="right", size=9)
        ylabel = "" if number % n_columns else "accuracy (%)"
        axes.set(title=run.group, xlabel="generation", ylabel=ylabel)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def show_second_seed(study: Study) -> None:
    """How many edges two runs share that differ only in their random draws."""
    name = next(iter(study.groups))
    runs = [study_run(study, name, other_seed) for other_seed in (False, True)]
    first, second = (set(map(frozenset, run.edges)) for run in runs)
    # A tree on n words has n - 1 of the n (n - 1) / 2 possible edges.
    by_chance = 2 * len(first) / (len(first) + 1)
    display.finding(
        f"Two evolutions of the same posts ({name}) that differ only in their seed share "
        f"{len(first & second)} of their {len(first)} edges; two random trees would share about "
        f"{by_chance:.0f}. Their held-out accuracies are {runs[0].held_out:.1%} and "
        f"{runs[1].held_out:.1%}."
    )


def explore(study: Study) -> None:
    """The controls or, in the report, the line of code that they start from."""
    first = study_run(study, next(iter(study.groups)))
    if display.in_report():
        display.say(
            "This report cannot run anything: use the command “bnlab lab” and open notebook 6. "
            f"The line that repeats the first run above is {first.code}"
        )
    else:
        notice = f"{display.SIMULATED}." if study.settings.simulated else ""
        display_widget(EvolutionWidget(study.groups, first, notice))
