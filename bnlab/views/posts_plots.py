"""Figures of posts, their words and their labels."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bnlab.views.style import INK, colours


def activity(rates: pd.DataFrame) -> Figure:
    """A time series for each column, one above another on one scale."""
    figure = Figure(figsize=(8.5, 0.8 + 1.25 * rates.shape[1]))
    panels = figure.subplots(rates.shape[1], sharex=True, sharey=True, squeeze=False)[:, 0]
    for panel, (name, colour) in zip(panels, colours(rates.columns).items(), strict=True):
        panel.plot(rates.index, rates[name], color=colour, linewidth=0.6)
        panel.set_title(str(name), loc="left")
        panel.margins(x=0.005)
    panels[-1].set_ylim(bottom=0)
    locator = AutoDateLocator()
    # The default repeats the last tick's month under the axis, as if it held for all of them.
    offsets = ["", "%Y", "%Y", "%Y-%m-%d", "%Y-%m-%d", "%Y-%m-%d"]
    dates = ConciseDateFormatter(locator, offset_formats=offsets)
    panels[-1].xaxis.set(major_locator=locator, major_formatter=dates)
    figure.supylabel("Posts per hour", size="medium")
    return figure


def daily_rhythm(shares: pd.DataFrame) -> Figure:
    """A line for each column over the 24 hours of the day."""
    figure = Figure(figsize=(8.5, 3))
    axes = figure.subplots()
    lines = [
        axes.plot(shares.index, shares[name], color=colour, marker="o", markersize=3)[0]
        for name, colour in colours(shares.columns).items()
    ]
    axes.set(xlabel="Hour of the day", ylabel="Share of the group's posts", ylim=(0, None))
    axes.set_xticks(range(0, 24, 3), [f"{hour}:00" for hour in range(0, 24, 3)])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(lines, list(map(str, shares.columns)), loc="outside right center")
    return figure


def word_bars(shares: Mapping[str, pd.Series], label: str) -> Figure:
    """A panel of bars for each Series of shares by word, on one scale."""
    n_columns = min(len(shares), 3 if len(shares) != 4 else 2)
    n_rows, n_bars = math.ceil(len(shares) / n_columns), max(map(len, shares.values()))
    figure = Figure(figsize=(8.5, n_rows * (0.9 + 0.21 * n_bars)))
    most = max([share.max() for share in shares.values() if len(share)], default=1)
    for index, (name, colour) in enumerate(colours(shares).items()):
        panel, share = figure.add_subplot(n_rows, n_columns, index + 1), shares[str(name)]
        panel.barh(range(len(share)), share, color=colour, height=0.7)
        panel.set_yticks(range(len(share)), [word[:24] for word in share.index])
        panel.set(xlim=(0, most * 1.04), ylim=(max(n_bars, 1) - 0.4, -0.6))
        panel.set_title(str(name), loc="left")
        panel.tick_params(axis="y", length=0)
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0 if most > 0.04 else 1))
    figure.supxlabel(label, size="medium")
    return figure


def score_bars(scores: pd.Series, labels: pd.Series, cuts: list[float]) -> Figure:
    """The share of posts at each score, coloured by class, with a line at each cut."""
    figure = Figure(figsize=(8.5, 3.2))
    axes = figure.subplots()
    # Scores are fractions with small denominators: one bar for each twentieth keeps them apart.
    shares = pd.crosstab((scores * 20).round() / 20, labels) / len(scores)
    below = np.zeros(len(shares))
    for name, colour in colours(labels.cat.categories).items():
        if name in shares:
            axes.bar(shares.index, shares[name], 0.04, below, color=colour, label=name)
            below = below + shares[name].to_numpy()
    for cut in cuts:
        axes.axvline(cut, color=INK, linestyle="--", linewidth=0.8)
    axes.set(xlabel="Sentiment score", ylabel="Share of posts")
    axes.set(xlim=(-1, 1), ylim=(0, 1.05 * below.max()))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper left")
    return figure


def class_shares(counts: pd.DataFrame) -> Figure:
    """A bar for each row of groups by classes, divided in proportion to its classes."""
    shares = counts.div(counts.sum(axis=1), axis=0)
    figure = Figure(figsize=(8.5, 1.1 + 0.5 * len(shares)))
    axes = figure.subplots()
    left, parts = np.zeros(len(shares)), []
    for name, colour in colours(shares.columns).items():
        parts.append(axes.barh(range(len(shares)), shares[name], 0.7, left, color=colour))
        texts = [f"{share:.0%}" if share >= 0.05 else "" for share in shares[name]]
        axes.bar_label(parts[-1], texts, label_type="center", color=_ink_on(colour))
        left = left + shares[name].to_numpy()
    axes.set_yticks(range(len(shares)), list(map(str, shares.index)))
    axes.set(xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5), xlabel="Share of the group's posts")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", length=0)
    names = list(map(str, shares.columns))
    figure.legend([part[0] for part in parts], names, loc="outside upper center", ncols=5)
    return figure


def _ink_on(colour: str) -> str:
    """Dark on a light colour, and white on a dark one."""
    return INK if np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) > 0.5 else "white"
