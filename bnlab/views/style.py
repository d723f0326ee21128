"""Colours and figure settings shared by every view."""

from collections.abc import Iterable

import matplotlib as mpl

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
VERMILION, GREEN, BLUE, ORANGE = "#D55E00", "#009E73", "#0072B2", "#E69F00"
PURPLE, SKY, YELLOW, GREY = "#CC79A7", "#56B4E9", "#F0E442", "#8A8F98"
INK = "#1F2328"
PALETTE = [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK, GREY]

_BY_MEANING = {
    "left": VERMILION,
    "centre": GREEN,
    "right": BLUE,
    "negative": PURPLE,
    "negative or neutral": PURPLE,
    "neutral": GREY,
    "positive": SKY,
}


def colours(names: Iterable[object]) -> dict[object, str]:
    """A colour for each bloc or class, the same on every page."""
    names = list(names)
    if all(name in _BY_MEANING for name in names):
        return {name: _BY_MEANING[str(name)] for name in names}
    return {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}


def use_style() -> None:
    """Set matplotlib, and so seaborn, to bnlab's look."""
    mpl.rcParams.update(
        {
            "axes.prop_cycle": f"cycler(color={PALETTE})",
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.figsize": (8.5, 4.2),
            "font.size": 10,
            "legend.frameon": False,
            # The browser then draws the text, in scripts and emoji that matplotlib's font lacks.
            "svg.fonttype": "none",
            "svg.hashsalt": "bnlab",
            # A dollar sign in a name or a word is text, not the start of a formula.
            "text.parse_math": False,
        }
    )
