"""Figures of blocs."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from bnlab.views.style import BLUE, GREY, INK, colours
from bnlab.views.votes_plots import GUIDE, draw_rows, draw_scale


def scores_and_clusters(coordinates: pd.DataFrame, blocs: pd.Series) -> Figure:
    """Members in order of position and, where the fit has two dimensions, on the map."""
    position, two = coordinates.iloc[:, 0], coordinates.shape[1] > 1
    figure = Figure(figsize=(9.5 if two else 8.5, 4.6))
    panels = figure.subplots(1, 1 + two, squeeze=False)[0]
    heights = [position.rank(method="first"), coordinates.iloc[:, int(two)]]
    for axes, height in zip(panels, heights, strict=False):
        for bloc, colour in colours(blocs.cat.categories).items():
            own = blocs == bloc
            label = f"{bloc} ({own.sum()})"
            axes.scatter(position[own], height[own], s=20, color=colour, linewidths=0, label=label)
        draw_scale(axes, position.name)
    panels[0].set(ylabel="Members, in order of position")
    panels[0].locator_params(axis="y", integer=True)
    panels[0].legend(title="Bloc (members)", loc="upper left", alignment="left", markerscale=1.5)
    if two:
        panels[1].add_patch(Circle((0, 0), 1, fill=False, color=GUIDE, zorder=0))
        panels[1].set(ylim=(-1.06, 1.06), yticks=[-1, -0.5, 0, 0.5, 1], aspect=1)
        panels[1].set(ylabel="Second dimension")
    return figure


def choice_of_k(table: pd.DataFrame, chosen: int) -> Figure:
    """The two measures of `compare_k`, with the study's k ringed."""
    figure = Figure(figsize=(8.5, 2.9))
    panels = figure.subplots(1, 2)
    titles = {"explained": "Differences captured", "silhouette": "Silhouette"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.plot(table.index, table[column], marker="o", color=BLUE, clip_on=False)
        if chosen in table.index:
            ring = {"facecolors": "none", "edgecolors": INK, "clip_on": False}
            axes.scatter(chosen, table.loc[chosen, column], s=170, **ring)
        axes.set(xticks=table.index, xlabel="Number of blocs, k", ylabel=title, ylim=(0, 1))
        axes.grid(axis="y", color=GUIDE)
    return figure


def members_between(
    intervals: pd.DataFrame, names: pd.Series, position: pd.Series, blocs: pd.Series
) -> Figure:
    """The intervals of the members in `names`, over the stretch that each bloc holds."""
    figure = Figure(figsize=(8.5, 1.3 + 0.27 * len(names)))
    axes = figure.subplots()
    palette = colours(blocs.cat.categories)
    for bloc, members in position.groupby(blocs):
        axes.axvspan(members.min(), members.max(), color=palette[bloc], alpha=0.12, linewidth=0)
        middle = (members.min() + members.max()) / 2
        axes.text(
            middle, 1.01, str(bloc), ha="center", va="bottom", transform=axes.get_xaxis_transform()
        )
    shown, rows = intervals.loc[names.index], np.arange(len(names))
    axes.hlines(rows, shown["lower"], shown["upper"], color=GREY, linewidth=1.5)
    axes.scatter(shown["position"], rows, c=[palette[own] for own in blocs[names.index]], zorder=3)
    draw_rows(axes, list(names))
    draw_scale(axes, position.name)
    return figure
