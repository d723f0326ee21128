"""Accuracy against the number of words: the paper's Figures 3 to 6, for every domain."""

import math
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bnlab.analysis.sdbn_trials import BASELINE_BN, BASELINE_NB, SDBN_MODEL
from bnlab.study.sdbn_stages import SdbnExperiments
from bnlab.views import display, style

_PAPER_FIGURES = {"health": 3, "kitchen": 4, "video": 5, "books": 6}
# By label: the model, whether it sees bins, and its look.
_LINES: dict[str, tuple[str, bool, dict[str, Any]]] = {
    SDBN_MODEL: (SDBN_MODEL, True, {"color": style.BLUE, "marker": "o"}),
    BASELINE_BN: (BASELINE_BN, True, {"color": style.VERMILION, "marker": "s"}),
    BASELINE_NB: (BASELINE_NB, True, {"color": style.GREEN, "marker": "^"}),
    "SDBN on presence": (SDBN_MODEL, False, {"color": style.SKY, "marker": "D", "linestyle": "--"}),
}


def plot_curves(experiments: SdbnExperiments) -> Figure:
    """A panel for each domain, those of the paper's figures first."""
    sizes = experiments.sizes
    means = {
        label: pd.DataFrame(
            {
                size: experiments.accuracy(model, words=size, bins=bins).mean(axis=1)
                for size in sizes
            }
        )
        for label, (model, bins, _) in _LINES.items()
    }
    quoted = pd.DataFrame({size: experiments.published(SDBN_MODEL, size) for size in sizes})
    figures = {name: number for name, number in _PAPER_FIGURES.items() if name in quoted.index}
    names = list(dict.fromkeys([*figures, *experiments.domains]))
    n_columns = min(len(names), 4)
    n_rows = math.ceil(len(names) / n_columns)
    drawing = Figure(figsize=(8.5, 0.9 + 2.4 * n_rows), layout="constrained")
    grid, first = drawing.add_gridspec(n_rows, n_columns, hspace=0.08), None
    for place, name in enumerate(names):
        panel = drawing.add_subplot(grid[place], sharey=first)
        first = first or panel
        for label, (_, _, look) in _LINES.items():
            panel.plot(means[label].loc[name], label=label, markersize=3.5, linewidth=1.4, **look)
        if name in quoted.index:
            panel.plot(quoted.loc[name], ":", color=style.INK, label="Paper's SDBN (quoted)")
        panel.set_title(f"Figure {figures[name]}: {name}" if name in figures else name, loc="left")
        panel.grid(axis="y", color="#EEEEEE")
        panel.set(xlabel="Words", xlim=(0, None))
        if place % n_columns:
            panel.tick_params(labelleft=False)
        else:
            panel.set_ylabel("Test accuracy (%)")
    handles, labels = drawing.axes[0].get_legend_handles_labels()
    drawing.legend(handles, labels, loc="outside lower center", ncols=len(labels), fontsize=9)
    return drawing


def show_curves(experiments: SdbnExperiments) -> None:
    display.figure(
        plot_curves(experiments),
        "Mean test accuracy by the number of words, for SDBN and its two baselines. The dashed "
        "line is SDBN on words that are simply present or absent.",
        key=experiments.study.settings.notebooks == (9,),
    )
