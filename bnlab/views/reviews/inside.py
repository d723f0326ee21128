"""Inside the models: score tables, each class's network, and one prediction taken apart."""

import pandas as pd

from bnlab.analysis.evidence import PairEvidence
from bnlab.analysis.lookup import Subject
from bnlab.analysis.text_classifier import TextClassifier
from bnlab.classifiers.sdbn import SDBN
from bnlab.study.sdbn_stages import SdbnExperiments
from bnlab.text.vocabulary import Vocabulary
from bnlab.views import display
from bnlab.views.inspector.show import inspect_networks

ROWS_SHOWN = 6
_EXAMPLE_CHARACTERS = 300


def strongest_pairs(model: SDBN) -> pd.DataFrame:
    """The top of each class's score table, with both words' priors."""
    tables = {}
    for label in model.classes_.tolist():
        pairs = model.score_table(label).pairs().head(ROWS_SHOWN)
        edges = {frozenset(edge) for edge in model.edges(label)}
        words = list(zip(pairs["word"], pairs["other_word"], strict=True))
        tables[label] = pd.DataFrame(
            {
                "class": label,
                "word": pairs["word"],
                "its prior": model.priors_[pairs["word"]].to_numpy(),
                "other word": pairs["other_word"],
                "other's prior": model.priors_[pairs["other_word"]].to_numpy(),
                "score": pairs["score"],
                "became an edge": pd.Series(
                    [frozenset(pair) in edges for pair in words], dtype=bool
                ),
            }
        )
    return pd.concat(tables.values(), ignore_index=True)


def describe_tables(model: SDBN) -> str:
    """A sentence for each class: its threshold, the pairs that pass it, and its edges."""
    return " ".join(
        f"In the {label} class the threshold is {table.threshold:.4f} (pairs above it: "
        f"{len(table.pairs()):,}; made edges by the search: {len(model.edges(label)):,})."
        for label, table in zip(model.classes_.tolist(), model.score_tables_, strict=True)
    )


def show_score_table(experiments: SdbnExperiments) -> None:
    """The first domain's strongest pairs."""
    name, model = next(iter(experiments.models.items()))
    if not (pairs := strongest_pairs(model)).empty:
        caption = f"The highest entries of each class's score table, for {name}."
        display.table(pairs, caption, decimals=3, index=False)
    display.say(describe_tables(model))


def show_networks(experiments: SdbnExperiments) -> None:
    """Every domain's networks in the inspector, each edge with its evidence."""
    subjects = []
    for name, model in experiments.models.items():
        group = experiments.domains[name].group
        words = model.encoding_.names.tolist()
        X = Vocabulary(len(words), keep_words=words).fit_transform(group.counts)
        pairs = PairEvidence(X, group.y, group.authors, group.counts)
        edges = {
            str(label): pairs.of(model.edges(label)).sort_values(
                "p", kind="stable", ignore_index=True
            )
            for label in model.classes_.tolist()
        }
        notes = {label: f"SDBN's network for the {label} texts." for label in edges}
        subjects.append(Subject(group, pairs, edges, notes))
    simulated = experiments.study.settings.simulated
    inspect_networks(subjects, simulated=simulated, kind="domain", noun="text")


def show_explanation(experiments: SdbnExperiments) -> None:
    """TextClassifier's reasons on a text of readable length, which it was not trained on."""
    if display.posts_hidden():
        display.say("This report quotes no text, so it shows no example.")
        return
    group = next(iter(experiments.domains.values())).group
    example = (group.posts["text"].str.len() - _EXAMPLE_CHARACTERS).abs().idxmin()
    others = group.posts.drop(example)
    model = TextClassifier(group.language).fit(others["text"], others["label"])
    display.say(f"A text from {group.name} that was held out. Its label is {group.y[example]}.")
    explanation = model.explain(group.posts["text"][example])
    display.html(explanation._repr_html_(), repr(explanation))
