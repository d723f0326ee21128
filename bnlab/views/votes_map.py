"""The map of a chamber, with names on hover and any ballot's cutting line. It needs no kernel."""

import numpy as np
import pandas as pd

from bnlab.views.style import PALETTE, colours
from bnlab.views.templating import TEMPLATES
from bnlab.views.votes_plots import largest, scale_label
from bnlab.votes.nominate import WNominate

MAX_VOTES = 3_000_000  # at a byte each, which keeps a page well under 10 MB


def map_markup(
    fit: WNominate, details: pd.DataFrame, groups: pd.Series | None, simulated: bool = False
) -> str:
    """The map as HTML with its script inside.

    `details` has a row for each placed member: the name, then whatever else a hover should show.
    `groups` is a categorical by member, which gives the colours.
    """
    coordinates = fit.coordinates_
    if groups is None:
        groups = pd.Series("members", coordinates.index, dtype="category")
    groups = largest(groups, len(PALETTE))
    x = coordinates.iloc[:, 0]
    # With one dimension, the members are spread upwards in order so that each can be seen.
    y = coordinates.iloc[:, 1] if fit.n_dims > 1 else 2 * x.rank(method="first") / (len(x) + 1) - 1
    data = {
        "flat": fit.n_dims == 1,
        "scale": scale_label(x.name),
        "groups": [[str(name), colour] for name, colour in colours(groups.cat.categories).items()],
        "members": [
            {
                "about": list(map(str, about.dropna())),
                "group": group,
                "at": np.round(at, 3).tolist(),
            }
            for (_, about), group, *at in zip(
                details.iterrows(), groups.cat.codes.tolist(), x, y, strict=True
            )
        ],
        "ballots": _ballots(fit),
    }
    template = TEMPLATES.get_template("votes_map/map.html")
    return template.render(data=data, fit=fit, simulated=simulated)


def _ballots(fit: WNominate) -> list[dict[str, object]]:
    """Each ballot's line, and a letter a member: y, n, a capital if not predicted, or a dash."""
    count = min(fit.votes_.shape[1], MAX_VOTES // len(fit.votes_))
    shown = np.linspace(0, fit.votes_.shape[1] - 1, count).round().astype(int)
    lines, votes = fit.cutting_lines().to_numpy()[shown], fit.votes_.to_numpy().T[shown]
    wrong = fit.errors_.to_numpy().T[shown]
    letters = np.select(
        [votes == 1, votes == 0], [np.where(wrong, "Y", "y"), np.where(wrong, "N", "n")], "-"
    )
    return [
        {
            "name": str(name),
            "normal": [*line[:-1].round(4).tolist(), 0][:2],
            "offset": round(float(line[-1]), 4),
            "votes": "".join(row),
        }
        for name, line, row in zip(fit.votes_.columns[shown], lines, letters, strict=True)
    ]
