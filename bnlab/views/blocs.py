"""Notebook 02: the blocs, who is in them, and how firm they are."""

import pandas as pd

from bnlab.study.study import Study
from bnlab.views import blocs_plots, display
from bnlab.views.votes import REFITS, along_the_scale, bootstrap, who
from bnlab.votes.blocs import NO_PARTY, bloc_by_party, compare_k
from bnlab.votes.bootstrap import SURE
from bnlab.votes.orientation import HOW_TO_ORIENT

MAX_DRAWN = 30


def show_blocs(study: Study) -> None:
    """Name the blocs and draw them, as Figure 4 of Ruz et al. (2022) does."""
    blocs, n_dims = study.blocs, study.settings.blocs.n_dims
    sizes = blocs.value_counts(sort=False)
    listed = ", ".join(f"{bloc} ({size:,})" for bloc, size in sizes.items())
    used = "the first dimension" if n_dims == 1 else f"the first {n_dims} dimensions"
    count = "one bloc" if len(sizes) == 1 else f"{len(sizes)} blocs"
    display.finding(
        f"By their votes, the {len(blocs):,} members are grouped into {count}: {listed}."
    )
    if study.fit.right_ is None:
        display.finding(HOW_TO_ORIENT)
    display.figure(
        blocs_plots.scores_and_clusters(study.fit.coordinates_, blocs),
        f"W-NOMINATE positions, and the blocs that k-means finds on {used}. Each dot is a member.",
        key=True,
    )


def show_sizes(study: Study) -> None:
    """Tabulate each bloc's members, accounts and posts, as Table 1 of the paper does."""
    positions = study.fit.coordinates_.iloc[:, 0].groupby(study.blocs)
    table = positions.agg(Members="size", From="min", To="max")
    caption = "Each bloc's members and the stretch of the scale that they hold."
    accounts = _accounts(study)
    if accounts is not None:
        # An account that several members share counts once in their bloc.
        by_bloc = accounts.drop_duplicates(["author", "bloc"]).groupby("bloc", observed=False)
        sources, units = _text_headings(study)
        table[sources], table[units] = by_bloc.size(), by_bloc["posts"].sum()
        caption += f" {units} are counted before cleaning."
    display.table(table.rename_axis("Bloc").reset_index(), caption, index=False)


def show_parties(study: Study) -> None:
    """Cross blocs with parties, which played no part in finding them."""
    if "party" not in study.members:
        display.say("This study does not know the members' parties, so there is no such table.")
        return
    table = bloc_by_party(study.blocs, study.members["party"])
    known = table.drop(index=NO_PARTY, errors="ignore")
    display.say(
        f"{known.max(axis=1).sum():,} of the {known.sum().sum():,} members with a known party are "
        "in the bloc that holds most of their party."
    )
    display.table(table.rename_axis(index=None, columns=None), "Members by party and bloc.")


def show_choice_of_k(study: Study) -> None:
    """Compare the study's number of blocs with the others."""
    k, n_dims = study.settings.blocs.k, study.settings.blocs.n_dims
    table = compare_k(study.fit.coordinates_, max(6, k + 1), n_dims)
    best = table["silhouette"].idxmax()
    verdict = "which also has" if best == k else f"while k = {best} has"
    display.say(f"This study uses k = {k}, {verdict} the highest silhouette.")
    display.figure(
        blocs_plots.choice_of_k(table, k),
        "How well each number of blocs describes the chamber. The ring marks this study's choice.",
    )
    table = table.reset_index()
    table.columns = ["k", "Differences captured", "Silhouette", "Members of the smallest bloc"]
    display.table(table, "The same measures, with the size of the smallest bloc.", index=False)


def show_between(study: Study) -> None:
    """Show the members whose bloc changes when the ballots are resampled."""
    refits, blocs = bootstrap(study), study.blocs
    between = refits.between_blocs(blocs)
    firm = f"stay in their bloc in at least {SURE:.0%} of {REFITS} refits on resampled ballots"
    if between.empty:
        display.finding(f"No member sits between blocs: all {len(blocs):,} {firm}.")
        return
    verb = "sits" if len(between) == 1 else "sit"
    display.finding(
        f"{len(between):,} of the {len(blocs):,} members {verb} between two blocs. "
        f"The others {firm}."
    )
    table = who(study, between.index)
    least_sure = between["stays"].rank(method="first") <= MAX_DRAWN
    which = "The members" if least_sure.all() else f"The {MAX_DRAWN} least settled members"
    display.figure(
        blocs_plots.members_between(
            refits.intervals(), table["Member"][least_sure], refits.coordinates.iloc[:, 0], blocs
        ),
        f"{which} between blocs, with 95% intervals. Shading shows the stretch each bloc holds.",
    )
    columns = {
        "Position": between["position"],
        "Bloc": between["bloc"],
        "Share of refits there": between["stays"],
        "Otherwise in": between["otherwise"],
    }
    display.table(table.assign(**columns), "Members between blocs.", index=False)


def show_members(study: Study) -> None:
    """List every member with their bloc and, where there are texts, their accounts."""
    position = study.fit.coordinates_.iloc[:, 0]
    table = who(study, along_the_scale(study)).assign(Bloc=study.blocs, Position=position)
    accounts = _accounts(study)
    if accounts is not None:
        by_member = accounts.groupby("member")
        sources, units = _text_headings(study)
        table[sources] = by_member["author"].agg(", ".join)
        table[units] = by_member["posts"].sum().reindex(table.index, fill_value=0)
    display.table(table, f"All {len(table):,} members' blocs, in order of position.", index=False)


def _text_headings(study: Study) -> tuple[str, str]:
    by_sentence = study.settings.texts is not None and study.settings.texts.unit == "sentence"
    return ("Sources", "Sentences") if by_sentence else ("Accounts", "Posts")


def _accounts(study: Study) -> pd.DataFrame | None:
    """Columns author, member, bloc and posts; None unless the study joins texts to members."""
    if study.settings.texts is None or study.join is None:
        return None
    pairs = study.join.pairs
    posts = study.selected["author"].value_counts().reindex(pairs["author"], fill_value=0)
    table = pairs.assign(bloc=study.blocs.reindex(pairs["member"]).array, posts=posts.array)
    return table[table["posts"] > 0].dropna(subset="bloc")
