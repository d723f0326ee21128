"""Notebook 07: the first paper's Tables 2 to 5 for a study, beside the published ones."""

from collections.abc import Iterable

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from bnlab.analysis.comparison import (
    ALL_CLASSES,
    MAJORITY,
    REFERENCE,
    summarise_comparison,
)
from bnlab.analysis.group import Group
from bnlab.common.bundled import DATA
from bnlab.study.study import Study
from bnlab.views import display, style

_TABLES = {"accuracy": 2, "precision": 3, "recall": 4, "f1": 5}
_NAMES = {"accuracy": "accuracy", "precision": "precision", "recall": "recall", "f1": "F1"}


def plot_comparison(scores: pd.DataFrame) -> Figure:
    """Accuracy on each split, and each model's difference from TAN with its interval.

    `scores` comes from `compare_models`. With a `group` column, each group gets a row of panels.
    """
    groups = _by_group(scores)
    height = 0.9 + 0.24 * scores["model"].nunique()
    drawing = Figure(figsize=(8.5, height * len(groups)), layout="constrained")
    panels = drawing.subplots(len(groups), 2, sharey=True, squeeze=False)
    for (name, own), (left, right), colour in zip(
        groups.items(), panels, style.colours(groups).values(), strict=True
    ):
        summary = summarise_comparison(own) * 100
        majority = summary.loc[MAJORITY, "accuracy"]
        # The majority rule is a line, not a row: its distance from TAN would flatten the others'.
        summary = summary.drop(MAJORITY)
        accuracy = own[(own["measure"] == "accuracy") & (own["model"] != MAJORITY)]
        accuracy = accuracy.astype({"model": str}).assign(value=accuracy["value"] * 100)
        place = {"data": accuracy, "x": "value", "y": "model", "ax": left}
        sns.stripplot(**place, color=colour, alpha=0.4, size=4, jitter=False)
        sns.pointplot(**place, color=style.INK, marker="|", linestyle="none", errorbar=None)
        left.axvline(majority, color=style.GREY, linestyle=":")
        left.set(xlabel="Test accuracy (%)", ylabel=None)
        left.set_title(name, loc="left", weight="bold")
        margin = summary["vs_tan_high"] - summary["vs_tan"]
        right.errorbar(summary["vs_tan"], range(len(summary)), xerr=margin, fmt="o", color=colour)
        right.axvline(0, color=style.GREY, linewidth=1)
        right.set(xlabel="Difference from TAN (points), 95% interval")
        for panel in (left, right):
            panel.grid(axis="y", color="#EEEEEE")
            panel.set_axisbelow(True)
    return drawing


def mean_and_sd(scores: pd.DataFrame, measure: str, by_class: bool = False) -> pd.DataFrame:
    """Models by groups, each cell a measure's "mean ± sd" in percent."""
    rows = scores[(scores["measure"] == measure) & ((scores["class"] != ALL_CLASSES) == by_class)]
    columns = ["group", "class"] if by_class else ["group"]
    spread = rows.groupby(["model", *columns], observed=True, sort=False)["value"]
    return _cells(spread.agg(["mean", "std"]) * 100, columns)


def published(measure: str) -> pd.DataFrame:
    """The paper's table of that measure, laid out like `mean_and_sd`."""
    quoted = pd.read_csv(DATA / "published" / "ruz-2022.csv", index_col=["model", "group"])
    return _cells(quoted.loc[quoted["measure"] == measure, ["mean", "sd"]], ["group"])


def explain_accuracy(study: Study) -> None:
    """Say what the labels are, and so what accuracy means here."""
    assert study.settings.texts is not None
    if study.settings.texts.label:
        display.say("The labels came with the data, so accuracy is agreement with those labels.")
    else:
        display.say(
            "The labels come from a lexicon, and its words are among those that the models see. "
            "Accuracy is therefore agreement with that lexicon, not with what a reader would say."
        )
    for name, reason in study.groups_left_out.items():
        display.say(f"No model is fitted to “{name}”: {reason}.")


def explain_sampling(study: Study, groups: Iterable[Group]) -> None:
    """Name the groups that are too large to be compared whole."""
    most = study.settings.comparison.max_posts
    for group in groups:
        if len(group.posts) > most:
            display.say(
                f"Of the {len(group.posts):,} posts of “{group.name}”, a random {most:,} are used "
                "here. The setting comparison.max_posts allows more."
            )


def show_protocol(study: Study) -> None:
    plan = study.settings.comparison
    held_out = "authors" if plan.by_author else "posts"
    display.say(
        f"Each group was split at random {plan.splits} times, holding out {plan.test_size:.0%} "
        f"of its {held_out} for testing. Every model got the same splits."
    )
    explain_sampling(study, study.groups.values())
    explain_accuracy(study)


def show_table(study: Study, measure: str) -> None:
    """One of Tables 2 to 5: ours on the left, the paper's on the right."""
    ours = mean_and_sd(study.comparison, measure)
    quoted = published(measure).reindex(ours.index).add_prefix("paper (quoted): ")
    average = "" if measure == "accuracy" else ", averaged over the classes"
    display.table(
        ours.join(quoted),
        f"Test {_NAMES[measure]} in percent{average}: mean ± standard deviation over the splits. "
        f"The last three columns are quoted from Table {_TABLES[measure]} of Ruz et al. (2022), "
        "and come from other data.",
    )
    if measure != "accuracy":
        display.table(
            mean_and_sd(study.comparison, measure, by_class=True),
            f"Test {_NAMES[measure]} of each class, in percent.",
        )


def show_differences(study: Study) -> None:
    display.figure(
        plot_comparison(study.comparison),
        "Left: test accuracy on each split (dots), its mean (bar) and the majority rate (dotted). "
        "Right: the mean difference from TAN. An interval that crosses zero shows no clear "
        "difference.",
    )
    differences = {
        name: summarise_comparison(own).drop(REFERENCE).apply(_difference, axis=1)
        for name, own in _by_group(study.comparison).items()
    }
    display.table(
        pd.DataFrame(differences),
        "Difference in accuracy from TAN, in percentage points, with its 95% interval.",
    )


def show_fit_times(study: Study) -> None:
    times = study.comparison.query("measure == 'fit_seconds'")
    means = times.groupby("model", observed=True)["value"].mean().drop(MAJORITY)
    listed = ", ".join(f"{model} {seconds:.3f} s" for model, seconds in means.items())
    display.say(f"Mean time to fit one model, on one core: {listed}.")


def show_findings(study: Study) -> None:
    summaries = {
        name: summarise_comparison(own) for name, own in _by_group(study.comparison).items()
    }
    assert study.settings.texts is not None
    truth = "the given labels" if study.settings.texts.label else "the lexicon's labels"
    rates = "; ".join(
        f"{summary.loc[REFERENCE, 'accuracy']:.1%} against "
        f"{summary.loc[MAJORITY, 'accuracy']:.1%} in “{name}”"
        for name, summary in summaries.items()
    )
    display.finding(
        f"On posts it had not seen, TAN agreed with {truth} this often, against always guessing "
        f"the commonest class: {rates}."
    )
    display.finding(f"Of the models that see the same words, the best was {_leaders(summaries)}.")
    if "EvolvedTAN" in study.settings.comparison.models:
        display.finding(evolution_verdict({n: s.loc["EvolvedTAN"] for n, s in summaries.items()}))


def _leaders(summaries: dict[str, pd.DataFrame]) -> str:
    phrases = []
    for name, summary in summaries.items():
        best = summary["accuracy"].drop("TextClassifier", errors="ignore").round(9).idxmax()
        lead = "clearly" if summary.loc[best, "vs_tan_low"] > 0 else "not clearly"
        against = "" if best == REFERENCE else f", {lead} ahead of TAN"
        phrases.append(f"{best} in “{name}” ({summary.loc[best, 'accuracy']:.1%}{against})")
    return "; ".join(phrases)


def evolution_verdict(evolved: dict[str, pd.Series]) -> str:
    """Whether evolution beat TAN, from EvolvedTAN's row of each group's summary."""
    wins = [name for name, row in evolved.items() if row["vs_tan_low"] > 0]
    losses = [name for name, row in evolved.items() if row["vs_tan_high"] < 0]
    if len(wins) == len(evolved):
        verdict = "Evolution beat TAN here"
    elif wins:
        verdict = f"Evolution beat TAN only in {', '.join(wins)}"
    else:
        verdict = "Evolution did not clearly beat TAN here"
    if losses:
        verdict += f", and was clearly worse in {', '.join(losses)}"
    gains = "; ".join(f"{_difference(row)} in “{name}”" for name, row in evolved.items())
    return f"{verdict}. Its gain in points of accuracy, with the 95% interval: {gains}."


def _by_group(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return dict(list(scores.groupby("group", sort=False))) if "group" in scores else {"": scores}


def _difference(row: pd.Series) -> str:
    gain, low, high = row[["vs_tan", "vs_tan_low", "vs_tan_high"]] * 100
    return f"{gain:+z.1f} ({low:+z.1f} to {high:+z.1f})"


def _cells(figures: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    cells = [
        f"{mean:.1f}\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{sd:.1f}"
        for mean, sd in figures.to_numpy()
    ]
    table = pd.Series(cells, figures.index).unstack(columns, sort=False)
    return table.set_axis(table.index.astype(str))
