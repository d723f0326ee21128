"""The tables of accuracy: the paper's three, and those that ask where its figures come from."""

import pandas as pd

from bnlab.analysis.comparison import MAJORITY
from bnlab.analysis.sdbn_trials import (
    BASELINE_BN,
    BASELINE_NB,
    NO_PRIORS,
    PAPER_MODELS,
    PLAIN_K2,
    SDBN_MODEL,
    SVM,
    TEXT_CLASSIFIER,
)
from bnlab.analysis.splits import corrected_margin
from bnlab.study.sdbn_stages import LOPSIDED, SdbnExperiments
from bnlab.views import display
from bnlab.views.comparison import explain_accuracy

SCORE_NAMES = {"bayes": "K2", "bdeu": "BDeu", "entropy": "Entropy", "aic": "AIC", "mdl": "MDL"}

Columns = dict[str, pd.DataFrame]  # by heading: domains by splits


def show_domains(experiments: SdbnExperiments) -> None:
    """What each domain holds, and how it is split."""
    plan, rows = experiments.settings, {}
    for name, domain in experiments.domains.items():
        words = domain.group.counts.matrix.sum()
        rows[name] = {
            "texts": len(domain.copies),
            "repeats removed": int(domain.copies.sum()) - len(domain.copies),
            "commonest class (%)": 100 * domain.group.y.value_counts(normalize=True).max(),
            "words in the extracts (%)": 100 * domain.extracts.matrix.sum() / words,
        }
    display.table(
        pd.DataFrame.from_dict(rows, orient="index").rename_axis("domain"),
        f"The domains. One with over {plan.max_posts:,} texts is sampled down to about that many.",
        decimals=1,
    )
    priors = "SentiWordNet" if plan.priors == "sentiwordnet" else "the study's lexicon"
    sentences = "Pang and Lee's examples" if plan.subjectivity == "pang-lee" else "the lexicon"
    display.say(
        f"Each domain was split at random {plan.splits} times, holding out {plan.test_size:.0%} of "
        f"its texts for testing. Word priors come from {priors}, and sentences are judged "
        f"subjective by {sentences}."
    )
    explain_accuracy(experiments.study)
    if lopsided := [name for name in experiments.domains if name not in experiments.averaged]:
        display.say(
            f"The means leave out {', '.join(lopsided)}. Over {LOPSIDED:.0%} of the texts there "
            "are of one class, so a model that never reads them already scores that much."
        )
    if "grocery" in experiments.published(SDBN_MODEL):
        display.say("These grocery reviews are not the paper's, so the figures do not compare.")
    if not _has_priors(experiments):
        display.say(
            "SDBN runs without priors here. They need a lexicon that holds some of these words, "
            'and classes called "positive" and "negative": see [labels] names in study.toml.'
        )


def show_table_1(experiments: SdbnExperiments) -> None:
    """SDBN against its two baselines."""
    words = experiments.settings.words
    _show(
        experiments,
        {model: experiments.accuracy(model) for model in (*PAPER_MODELS, MAJORITY)},
        f"Table 1. Test accuracy (%) of SDBN and its baselines, with {words} words.",
        {model: experiments.published(model) for model in PAPER_MODELS},
    )
    if experiments.settings.grid_search:
        _show(
            experiments,
            {model: experiments.accuracy(model, tuned=True) for model in PAPER_MODELS},
            "Test accuracy (%) after a 10-fold grid search on each split's training texts.",
        )
    sdbn = experiments.accuracy(SDBN_MODEL)
    # Agreement with a lexicon is no headline.
    report = display.finding if _has_own_labels(experiments) else display.say
    report(
        f"SDBN, which learns a word network for each class, matched {_labels(experiments)} "
        f"on {_mean(experiments, sdbn):.1f}% of unseen texts, "
        f"against {_mean(experiments, experiments.accuracy(MAJORITY)):.1f}% for always guessing "
        "the commonest class. It differed from the baseline network by "
        f"{_gain(experiments, sdbn, experiments.accuracy(BASELINE_BN))}, and from naive Bayes by "
        f"{_gain(experiments, sdbn, experiments.accuracy(BASELINE_NB))}."
    )


def show_table_2(experiments: SdbnExperiments) -> None:
    """SDBN by the number of words."""
    sizes = {f"Top {size}": size for size in experiments.sizes}
    _show(
        experiments,
        {name: experiments.accuracy(SDBN_MODEL, words=size) for name, size in sizes.items()},
        "Table 2. Test accuracy (%) of SDBN by the number of words.",
        {name: experiments.published(SDBN_MODEL, size) for name, size in sizes.items()},
    )


def show_table_3(experiments: SdbnExperiments) -> None:
    """SDBN by the score that its search improves."""
    scores = SCORE_NAMES.items()
    _show(
        experiments,
        {name: experiments.accuracy(SDBN_MODEL, score=score) for score, name in scores},
        "Table 3. Test accuracy (%) of SDBN with each score.",
        {name: experiments.published(SDBN_MODEL, score=score) for score, name in scores},
    )


def show_shortcuts(experiments: SdbnExperiments) -> None:
    """What choosing words before the split, and keeping repeated texts, would each add."""
    fair = experiments.accuracy(SDBN_MODEL)
    early = experiments.accuracy(SDBN_MODEL, early="words and bins")
    repeated = experiments.accuracy(SDBN_MODEL, repeats=True)
    both = experiments.accuracy(SDBN_MODEL, early="words and bins", repeats=True)
    _show(
        experiments,
        {"No shortcut": fair, "Chosen early": early, "Repeats kept": repeated, "Both": both},
        "The two shortcuts: accuracy (%) of SDBN. Only the first column is a fair test.",
        {SDBN_MODEL: experiments.published(SDBN_MODEL)},
    )
    display.say(
        "Choosing words and bins before the split, which lets the test texts leak in, would change "
        f"SDBN's accuracy by {_mean(experiments, early - fair):+z.1f} points, and keeping repeated "
        f"texts by {_mean(experiments, repeated - fair):+z.1f}."
    )


def show_bins(experiments: SdbnExperiments) -> None:
    """What the MDL bins cost, by comparison with words that are just present or absent."""
    accuracy = experiments.accuracy
    _show(
        experiments,
        {
            "Bins": accuracy(SDBN_MODEL),
            "Presence": accuracy(SDBN_MODEL, bins=False),
            "Bins, words early": accuracy(SDBN_MODEL, early="words"),
            "Presence, words early": accuracy(SDBN_MODEL, bins=False, early="words"),
        },
        "Accuracy (%) of SDBN on bins, and on words that are present or absent. Where words are "
        "chosen early, before the split, it is not a fair test.",
        {SDBN_MODEL: experiments.published(SDBN_MODEL)},
    )
    kept = [
        f"{name} {(model.encoding_.sizes > 1).sum()} of {model.n_features_in_}"
        for name, model in experiments.models.items()
    ]
    display.say(f"Words that keep more than one bin, even given all the texts: {'; '.join(kept)}.")
    gain = _gain(experiments, accuracy(SDBN_MODEL, bins=False), accuracy(SDBN_MODEL))
    display.say(f"Presence in place of bins changes SDBN's accuracy by {gain}.")
    published = experiments.published(SDBN_MODEL).reindex(experiments.averaged)
    if published.notna().all():
        binned = _mean(experiments, accuracy(SDBN_MODEL, early="words and bins"))
        present = _mean(experiments, accuracy(SDBN_MODEL, bins=False, early="words"))
        display.finding(
            f"The paper reports {published.mean():.1f}% for SDBN. If words are chosen before the "
            f"split, which lets the test texts leak in, ours reaches {binned:.1f}% on word weights "
            f"cut into bins, and {present:.1f}% on words that are simply present or absent."
        )


def show_priors_off(experiments: SdbnExperiments) -> None:
    """What the sentiment priors contribute."""
    if not _has_priors(experiments):
        display.say("This study has no priors to switch off, so the idea cannot be tested here.")
        return
    columns = {
        f"{form}: {name}": experiments.accuracy(model, bins=bins)
        for form, bins in (("Bins", True), ("Presence", False))
        for name, model in (("SDBN", SDBN_MODEL), ("priors off", NO_PRIORS), ("K2", PLAIN_K2))
    }
    _show(experiments, columns, "Test accuracy (%) with the sentiment priors on and off.")
    gain = _gain(experiments, experiments.accuracy(SDBN_MODEL), experiments.accuracy(NO_PRIORS))
    display.finding(f"Sentiment priors changed the accuracy of the SDBN classifier by {gain}.")


def show_text_classifier(experiments: SdbnExperiments) -> None:
    """TextClassifier against a linear SVM and SDBN."""
    columns = {model: experiments.accuracy(model) for model in (TEXT_CLASSIFIER, SVM, SDBN_MODEL)}
    _show(experiments, columns, "Test accuracy (%) of SDBN and two models that read every word.")
    if not _has_own_labels(experiments):
        display.say(
            "These labels are a function of a lexicon's words, and TextClassifier counts such "
            "words. It can all but copy the rule, so its accuracy here is no achievement."
        )
        return
    ours = columns[TEXT_CLASSIFIER]
    display.finding(
        f"TextClassifier, which reads every word and word pair, was right on "
        f"{_mean(experiments, ours):.1f}% of unseen texts. It differed from a linear support "
        f"vector machine by {_gain(experiments, ours, columns[SVM])}."
    )


def _show(
    experiments: SdbnExperiments,
    columns: Columns,
    caption: str,
    published: dict[str, pd.Series] | None = None,
) -> None:
    table = pd.DataFrame({name: splits.mean(axis=1) for name, splits in columns.items()})
    quoted = pd.DataFrame(published).dropna(axis=1, how="all")
    if not quoted.empty:
        table = table.join(quoted.add_prefix("Paper: "))
        caption += " Columns marked “Paper” are quoted from Orimaye et al. (2016)."
    if len(table) > 1:
        mean = table.loc[experiments.averaged].mean().rename(f"mean of {len(experiments.averaged)}")
        table = pd.concat([table, mean.to_frame().T])
    display.table(table.rename_axis("domain"), caption, decimals=1)


def _mean(experiments: SdbnExperiments, accuracy: pd.DataFrame) -> float:
    return accuracy.loc[experiments.averaged].to_numpy().mean()


def _gain(experiments: SdbnExperiments, first: pd.DataFrame, second: pd.DataFrame) -> str:
    """The mean difference over the domains, with its interval over the splits."""
    gains = (first - second).loc[experiments.averaged].mean()
    held_out = experiments.settings.test_size
    n_test = held_out * sum(len(experiments.domains[name].copies) for name in experiments.averaged)
    gain, margin = gains.mean(), corrected_margin(gains, held_out / (1 - held_out), 100 / n_test)
    return f"{gain:+z.1f} points (95% interval {gain - margin:+z.1f} to {gain + margin:+z.1f})"


def _has_priors(experiments: SdbnExperiments) -> bool:
    return not all(domain.priors.empty for domain in experiments.domains.values())


def _has_own_labels(experiments: SdbnExperiments) -> bool:
    texts = experiments.study.settings.texts
    return bool(texts and texts.label)


def _labels(experiments: SdbnExperiments) -> str:
    return "the given labels" if _has_own_labels(experiments) else "the lexicon's labels"
