"""Notebook 08: each group's word network, and how far its edges can be believed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.figure import Figure

from bnlab.analysis.contrasts import distinctive_edges, neighbours, side_by_side
from bnlab.analysis.lookup import Subject
from bnlab.analysis.recovery import recovery_experiment, recovery_finding
from bnlab.analysis.verdicts import SUPPORTED, VERDICTS
from bnlab.views import display
from bnlab.views.inspector.show import inspect_networks
from bnlab.views.network import STROKES, network_figure
from bnlab.views.style import INK

if TYPE_CHECKING:
    from bnlab.study.study import Study

FIRST = "SupportedTAN"
_ROWS_A_GROUP = 6
_ABOUT = {
    "EvolvedTAN": "The paper's tree, evolved for accuracy on its training posts.",
    "TAN": "The usual tree, which joins every word to some other.",
}


def subjects(study: Study) -> list[Subject]:
    """The study's groups, as `look_up` and the inspector take them."""
    found = []
    for name, networks in study.networks.items():
        notes = {}
        for model, edges in networks.evidence.items():
            supported = f"Supported edges: {(edges['verdict'] == SUPPORTED).sum()} of {len(edges)}."
            about = f"{_ABOUT[model]} {supported}" if model in _ABOUT else networks.summary
            notes[model] = f"{about} Test accuracy {networks.accuracy[model]:.1%}."
        found.append(Subject(study.groups[name], networks.pairs, networks.evidence, notes))
    return found


def inspect_edges(study: Study, query: str | None = None) -> None:
    """Show the inspector, with `query` looked up.

    By default that is the study's first two words of interest, or else its strongest edge.
    """
    if query is None:
        strongest = next(iter(study.networks.values())).evidence["TAN"][["parent", "child"]]
        words = _words_of_interest(study)[:2]
        query = " → ".join(words if len(words) == 2 else strongest.head(1).to_numpy().ravel())
    simulated, kind = study.settings.simulated, "bloc" if study.join else "group"
    inspect_networks(subjects(study), query, simulated=simulated, kind=kind, noun=_noun(study))


def show_networks(study: Study) -> None:
    """Each group's network of supported edges, and every network's test accuracy."""
    fullest = max(study.networks, key=lambda name: len(study.networks[name].evidence[FIRST]))
    for name, networks in study.networks.items():
        edges, accuracy = networks.evidence[FIRST], networks.accuracy
        if edges.empty:
            display.say(f"{name}: {networks.summary}")
            continue
        title = f"{name}: test accuracy {accuracy[FIRST]:.1%}"
        title += f" (majority rate {accuracy['Majority']:.1%})"
        caption = f"The supported word links in “{name}”. {networks.summary}"
        display.figure(network_figure(edges, title), caption, key=name == fullest)
    accuracy = pd.DataFrame({name: one.accuracy for name, one in study.networks.items()}).T
    caption = "Test accuracy (%): each model refitted on 70% of the posts, and tested on the rest."
    display.table(100 * accuracy.rename_axis(columns=None), caption, decimals=1)


def show_strongest(study: Study) -> None:
    """Each group's best supported edges."""
    edges = {name: one.evidence[FIRST].head(_ROWS_A_GROUP) for name, one in study.networks.items()}
    if all(own.empty for own in edges.values()):
        display.finding("No link between two words has enough evidence to be read as a finding.")
        return
    best = pd.concat(edges, names=["group"]).reset_index("group").reset_index(drop=True)
    table = pd.DataFrame(
        {
            "group": best["group"],
            "link": _links(best),
            "with both": best["together"],
            "by chance": best["expected"],
            "times chance": best["ratio"],
            "95% interval": [f"{e.ratio_low:.1f} to {e.ratio_high:.1f}" for e in best.itertuples()],
            "returns (%)": (100 * best["return_rate"]).round().astype(int),
        }
    ).join(best.filter(["authors"]))
    display.table(table, "The best supported edges of each group.", decimals=1, index=False)
    display.finding(f"The word links with the strongest evidence are, {_by_group(edges)}.")


def show_words_of_interest(study: Study) -> None:
    """The verdict, in every group, on the first two of the study's words of interest."""
    if len(pair := _words_of_interest(study)[:2]) < 2:
        return
    verdicts = "; ".join(
        f"in “{name}”, {link.together:,} against {link.expected:,.1f} ({link.verdict})"
        for name, networks in study.networks.items()
        for link in networks.pairs.of([(pair[0], pair[1])]).itertuples()
    )
    display.finding(
        f"Are “{pair[0]}” and “{pair[1]}” linked? The {_noun(study)}s that hold both, against "
        f"what chance would give, are {verdicts}."
    )


def show_verdicts(study: Study) -> None:
    """How many edges of each model get each verdict."""
    counts = pd.DataFrame(
        {
            (name, model): edges["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
            for name, networks in study.networks.items()
            for model, edges in networks.evidence.items()
        }
    ).T.rename_axis(index=["group", "model"], columns=None)
    totals = counts.groupby("model", sort=False).sum()
    display.figure(_verdicts_figure(totals), "The edges of each model by verdict, over all groups.")
    display.table(counts.reset_index(), "Edges by verdict.", index=False)
    evolved, tan = totals.loc["EvolvedTAN"], totals.loc["TAN"]
    display.finding(
        f"The evidence supports {evolved[SUPPORTED]:,} of the {evolved.sum():,} edges of the "
        f"evolved trees, and {tan[SUPPORTED]:,} of TAN's {tan.sum():,}. The rest should not be "
        "read as findings."
    )


def show_neighbours(study: Study, word: str | None = None) -> None:
    """A word's neighbours in each group: by default, the best linked word of interest."""
    evidence = {name: networks.pairs for name, networks in study.networks.items()}
    if word is None:
        edges = pd.concat(one.evidence["TAN"] for one in study.networks.values())
        ends = edges.melt("verdict", ["parent", "child"], value_name="word")
        degrees = (ends["verdict"] == SUPPORTED).groupby(ends["word"]).sum()
        word = max(_words_of_interest(study) or degrees.index, key=lambda w: degrees.get(w, 0))
    table = side_by_side(neighbours(word, evidence))
    if table.empty:
        display.say(f"No word is linked to “{word}” with even weak evidence.")
    else:
        caption = f"The neighbours of “{word}”, in times chance. Below 1, the two avoid each other."
        display.table(table, caption, index=False)


def show_distinctive(study: Study) -> None:
    """The supported links that one group uses more than the others."""
    if len(study.networks) < 2:
        display.say("This study has one group, so there is nothing to contrast it with.")
        return
    tests = distinctive_edges({name: one.pairs for name, one in study.networks.items()})
    found = tests[tests["distinctive"]]
    if found.empty:
        display.finding("No group uses a supported word link significantly more than the others.")
        return
    best = {name: found[found["group"] == name].head(_ROWS_A_GROUP) for name in study.networks}
    rows = pd.concat(best.values())
    table = pd.DataFrame(
        {
            "group": rows["group"],
            "link": _links(rows),
            f"per 1,000 {_noun(study)}s": rows["per_1000"],
            "in the other groups": rows["per_1000_elsewhere"],
            "q": [f"{q:.3f}" if q >= 0.001 else "< 0.001" for q in rows["q"]],
        }
    )
    caption = f"The links that most set a group apart, of {len(found):,} that pass the test."
    display.table(table, caption, decimals=1, index=False)
    display.finding(f"The word links that most set a group apart are, {_by_group(best)}.")


def show_recovery(study: Study) -> None:
    """Whether the more accurate model has the truer edges, where the true ones are known."""
    evolution, seed = study.settings.evolution.model_dump(), study.settings.seed
    results = study.cached(
        "recovery", lambda: recovery_experiment(evolution=evolution, seed=seed), evolution
    )
    names = {
        "train_accuracy": "training accuracy",
        "accuracy": "test accuracy",
        "precision": "its edges that are true",
        "recall": "true edges found",
    }
    means = 100 * results.groupby("model", sort=False)[list(names)].mean().rename(columns=names)
    caption = f"Percentages, each the mean over {results['tree'].nunique()} simulated, known trees."
    display.table(means, caption, decimals=1)
    display.finding(recovery_finding(results))


def _verdicts_figure(totals: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(8.5, 2.3))
    axes = figure.add_subplot(xlabel="edges")
    starts = totals.cumsum(axis=1) - totals
    for verdict, stroke in STROKES.items():
        widths = totals[verdict]
        bars = axes.barh(
            totals.index, widths, 0.65, starts[verdict], color=stroke.colour, ec="white"
        )
        bars.set_label(verdict)
        fits = widths > 0.03 * totals.sum(axis=1).max()
        colour = "white" if verdict == SUPPORTED else INK
        axes.bar_label(bars, widths.astype(str).where(fits, ""), label_type="center", color=colour)
    axes.invert_yaxis()
    figure.legend(loc="outside right center")
    return figure


def _links(edges: pd.DataFrame) -> list[str]:
    return [
        f"{edge['parent']}–{edge['child']}{' (avoid each other)' * (edge.get('sign') == '-')}"
        for edge in edges.to_dict("records")
    ]


def _by_group(edges: dict[str, pd.DataFrame]) -> str:
    """The first three links of each group, as part of a sentence."""
    return "; ".join(
        f"in “{name}”, {', '.join(_links(own.head(3))) or 'none'}" for name, own in edges.items()
    )


def _words_of_interest(study: Study) -> list[str]:
    counts = next(iter(study.groups.values())).counts
    columns = dict.fromkeys(map(counts.column, study.settings.words.keep))
    return [counts.words[column] for column in columns if column is not None]


def _noun(study: Study) -> str:
    assert study.settings.texts is not None
    return study.settings.texts.unit
