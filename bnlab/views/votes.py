"""Notebook 01: what was read, how well W-NOMINATE fits, and where it puts the members."""

import pandas as pd

from bnlab.study.study import Study
from bnlab.views import display, votes_plots
from bnlab.views.votes_map import map_markup
from bnlab.votes.blocs import parties_of
from bnlab.votes.bootstrap import Bootstrap, bootstrap_positions
from bnlab.votes.orientation import HOW_TO_ORIENT, is_near_middle

REFITS = 50  # a standard error to within about a tenth, in a few seconds


def show_reading(study: Study) -> None:
    """Say how the votes file was understood."""
    for sentence in study.roll_calls.reading:
        display.say(sentence)


def show_dropped(study: Study) -> None:
    """Count what the two filters kept and dropped, and list the members who voted too seldom."""
    fit = study.fit
    counts = {}
    for what, kept, dropped in (
        ("Ballots", fit.ballot_fit_, fit.dropped_ballots_),
        ("Members", fit.member_fit_, fit.dropped_members_),
    ):
        counts[f"{what} kept"] = len(kept)
        for reason, count in dropped.groupby("reason").size().items():
            counts[f"{what} dropped: {reason}"] = count
    display.table(pd.Series(counts).to_frame("Number"), "What the two filters keep and drop.")

    dropped = fit.dropped_members_[fit.dropped_members_["reason"] != "never voted"]
    if len(dropped):
        table = who(study, dropped.index).assign(**{"Contested votes": dropped["votes"]})
        display.table(table, "Members who voted too seldom to be placed.", index=False)


def show_fit(study: Study) -> None:
    """Show the fit statistics for each number of dimensions, against a baseline."""
    fit = study.fit
    ballots, correct = fit.ballot_fit_, fit.statistics_["correct_classification"]
    baseline = 100 * ballots[["yea", "nay"]].max(axis=1).sum() / fit.votes_.count().sum()
    second = f" Two account for {correct[2]:.1f}%." if fit.n_dims > 1 else ""
    display.finding(
        f"Over {len(ballots):,} contested ballots and {len(fit.votes_):,} members, one dimension "
        f"accounts for {correct[1]:.1f}% of the votes cast, against {baseline:.1f}% for guessing "
        f"that everyone votes with the majority.{second}"
    )
    table = fit.statistics_.assign(correct_classification=correct / 100).reset_index()
    table.columns = ["Dimensions", "Votes predicted", "APRE", "GMP"]
    display.table(table, "How well the positions account for the votes.", decimals=3, index=False)
    weights = ", ".join(f"{weight:.2f}" for weight in fit.weights_)
    display.say(
        f"For those who know the method: beta is {fit.beta_:.1f}, with dimension weights {weights}."
    )


def show_orientation(study: Study) -> None:
    """Say which member fixes the right-hand end, or how to name one."""
    fit = study.fit
    if fit.right_ is None:
        display.say(HOW_TO_ORIENT)
        return
    position = fit.coordinates_.iloc[:, 0]
    own = position[fit.right_]
    doubt = " That is near the middle, so left and right may be swapped: name another member."
    display.say(
        f"The study names {study.members.loc[fit.right_, 'name']} as a member on the right, so "
        f"that member's side of the scale is positive. The position is {own:z.2f}."
        + (doubt if is_near_middle(own, position.mean()) else "")
    )


def show_positions(study: Study) -> None:
    """Draw the members along the first dimension, party by party where parties are known."""
    position = study.fit.coordinates_.iloc[:, 0]
    parties = _parties(study)
    if parties is None:
        caption = "Members' positions on the first dimension. Each dot is a member."
    else:
        caption = "Members' positions by party. Each dot is a member; the bar is the party's mean."
    display.figure(votes_plots.positions_by_party(position, parties), caption)


def show_map(study: Study, *, by_bloc: bool = False) -> None:
    """Show the map of members, coloured by party or by bloc, with any ballot's cutting line."""
    details = who(study).assign(Bloc=study.blocs) if by_bloc else who(study)
    groups = study.blocs if by_bloc else _parties(study)
    members, ballots = study.fit.votes_.shape
    display.html(
        map_markup(study.fit, details, groups, study.settings.simulated),
        f"Interactive map of {members:,} members and {ballots:,} ballots",
    )


def show_intervals(study: Study) -> None:
    """Draw every member's bootstrap interval, and list the positions."""
    intervals = bootstrap(study).intervals()
    margin = (intervals["upper"] - intervals["lower"]).median() / 2
    display.finding(
        f"On a scale from −1 to 1, a typical member's position is known to within ±{margin:.2f} "
        f"(95% interval, from {REFITS} refits on resampled ballots)."
    )
    display.figure(
        votes_plots.ranked_intervals(intervals, study.fit.coordinates_.columns[0]),
        "Every member's position on the first dimension, with its 95% interval.",
    )
    fit, counts = study.fit, study.fit.member_fit_
    cast = counts["yea"] + counts["nay"]
    columns = {
        "Position": intervals["position"],
        "From": intervals["lower"],
        "To": intervals["upper"],
        **{f"Dimension {n + 1}": fit.coordinates_.iloc[:, n] for n in range(1, fit.n_dims)},
        "Votes": cast,
        "Not predicted": counts["errors"],
    }
    display.table(
        who(study, along_the_scale(study)).assign(**columns),
        f"All {len(cast):,} members' positions, 95% intervals, and votes not predicted.",
        index=False,
    )


def bootstrap(study: Study) -> Bootstrap:
    """The study's refits, on the dimensions that its blocs use. Notebook 02 shares them."""
    n_dims, seed = study.settings.blocs.n_dims, study.settings.seed
    return study.cached(
        "bootstrap", lambda: bootstrap_positions(study.fit, REFITS, n_dims, seed), REFITS
    )


def who(study: Study, members: pd.Index | None = None) -> pd.DataFrame:
    """The columns Member and, where known, Party, for these members or for all who were placed."""
    rows = study.members.loc[study.fit.coordinates_.index if members is None else members]
    return rows.filter(["name", "party"]).rename(columns={"name": "Member", "party": "Party"})


def along_the_scale(study: Study) -> pd.Index:
    """The placed members in the order of the first dimension."""
    # Rounding keeps members who vote alike in one order on every machine.
    return study.fit.coordinates_.iloc[:, 0].round(6).sort_values(kind="stable").index


def _parties(study: Study) -> pd.Series | None:
    if "party" not in study.members:
        return None
    return parties_of(study.fit.coordinates_.iloc[:, 0], study.members["party"])
