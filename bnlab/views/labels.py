"""Notebook 04: where the labels come from, how they fall in each group, and what drives them."""

import numpy as np
import pandas as pd

from bnlab.common.columns import counted
from bnlab.study.study import Study
from bnlab.text.languages import bundled_list
from bnlab.text.sentiment import NEGATIVE, POSITIVE, opinion_words, score_corpus
from bnlab.text.vocabulary import information_gain
from bnlab.views import display, posts_plots
from bnlab.views.posts import MOST_ROWS, POSTS_HIDDEN, short_posts, shortened

_NOT_SCORED = "This study's labels came with its texts, so this step does not apply."


def _has_own_labels(study: Study) -> bool:
    return "label" in study.selected


def show_source(study: Study) -> None:
    """Say where the labels come from, and by which rule."""
    if _has_own_labels(study):
        display.say("In this study the labels are a column of the texts. No lexicon has a say.")
        return
    lexicon, rule = study.lexicon, study.settings.labels
    left_out = counted(len(lexicon.left_out), "other")
    display.say(
        f"The opinion words are those of {lexicon.name}: {len(lexicon.positive):,} positive and "
        f"{len(lexicon.negative):,} negative."
        + (f" Not counted: {left_out}, being phrases or on both sides." if lexicon.left_out else "")
    )
    others = (
        'Every other post is "negative or neutral", which is the rule of the paper.'
        if rule.neutral == "negative"
        else f"It is negative at −{rule.threshold:g} or less, and neutral in between."
    )
    display.say(f"A post is positive if it scores {rule.threshold:g} or more. {others}")


def show_scores(study: Study) -> None:
    """Draw the scores, and show posts from the lowest to the highest."""
    if _has_own_labels(study):
        return
    posts, rule = study.posts, study.settings.labels
    cuts = [rule.threshold] if rule.neutral == "negative" else [-rule.threshold, rule.threshold]
    display.figure(
        posts_plots.score_bars(posts["score"], posts["label"], cuts),
        f"The scores of {counted(len(posts), 'post')}. A dashed line divides two classes.",
    )
    if display.posts_hidden():
        display.say(POSTS_HIDDEN)
        return
    sample = short_posts(study)
    nearest = [(sample["score"] - score).abs().idxmin() for score in (-0.6, -0.3, 0, 0.3, 0.6)]
    examples = sample.loc[list(dict.fromkeys(nearest))]
    examples["opinion words"] = [_signed_words(study, row) for row in examples["row"]]
    table = examples[["text", "opinion words", "score", "label"]].rename(columns={"text": "post"})
    display.table(
        table.rename(columns=str.capitalize),
        "Posts across the range of scores, with their opinion words as the lexicon lists them.",
        index=False,
    )


def _signed_words(study: Study, row: int) -> str:
    signs = ((word, study.lexicon.polarity(word)) for word in study.corpus.tokens.post(row))
    words = [("+" if sign > 0 else "−") + word for word, sign in signs if sign]
    return shortened(" ".join(words)) or "none"


def show_classes(study: Study) -> None:
    """Count each group's posts in each class."""
    counts = pd.crosstab(study.posts["group"], study.posts["label"])
    counts = counts.reindex(columns=study.posts["label"].cat.categories, fill_value=0)
    shares = counts.div(counts.sum(axis=1), axis=0)
    told = POSITIVE if POSITIVE in shares else counts.sum().idxmax()
    listed = ", ".join(f"{share:.0%} in “{group}”" for group, share in shares[told].items())
    source = "the study's own labels" if _has_own_labels(study) else "a count of opinion words"
    display.finding(f"By {source}, the share of posts that are “{told}” is {listed}.")
    display.figure(posts_plots.class_shares(counts), "The labels of each group's posts.", key=True)
    totals = pd.DataFrame(
        {"All posts": counts.sum(axis=1), "Majority rate, %": 100 * shares.max(axis=1)}
    )
    table = pd.concat([counts.rename(columns=str), totals], axis=1)
    display.table(table.rename_axis("Group"), "Posts by group and class.", decimals=1)


def show_not_positive(study: Study) -> None:
    """Break down the posts that Eq. 7 of Ruz et al. (2022) calls negative."""
    if _has_own_labels(study):
        display.say(_NOT_SCORED)
        return
    rest = study.posts[study.posts["label"] != POSITIVE]
    if rest.empty:
        display.say("Every post of this study is positive.")
        return
    kinds = ["Score below zero", "Opinion words about even", "No opinion word"]
    silent = rest["positive"] + rest["negative"] == 0
    kind = pd.Categorical.from_codes(np.select([rest["score"] < 0, ~silent], [0, 1], 2), kinds)
    kind = pd.Series(kind, rest.index)
    overall = kind.value_counts(normalize=True)
    if study.settings.labels.neutral == "negative":
        display.finding(
            f'Of the {counted(len(rest), "post")} labelled "negative or neutral", '
            f"{overall[kinds[0]]:.0%} hold more negative than positive words, and "
            f"{overall[kinds[2]]:.0%} hold no opinion word at all."
        )
    else:
        display.say(
            f"This study keeps three classes. The paper's rule would call {len(rest):,} posts "
            f"negative, of which {overall[kinds[0]]:.0%} hold more negative than positive words."
        )
    shares = pd.crosstab(rest["group"], kind, normalize="index").reindex(columns=kinds)
    display.table(
        (100 * shares.fillna(0)).rename(columns="{}, %".format).rename_axis("Group"),
        "What the posts that are not positive consist of.",
        decimals=1,
    )


def show_driving_words(study: Study) -> None:
    """Show the words that do most to decide the labels."""
    if _has_own_labels(study):
        _show_telling_words(study)
        return
    words = opinion_words(study.corpus, study.lexicon)
    if words.empty:
        display.finding("No post holds a word of the lexicon. Check that it is in their language.")
        return
    sides = {POSITIVE: words[words["polarity"] > 0], NEGATIVE: words[words["polarity"] < 0]}
    shares = {
        name: side["posts"][:MOST_ROWS] / len(study.corpus.counts) for name, side in sides.items()
    }
    shown = sum(side["uses"][:MOST_ROWS].sum() for side in sides.values())
    display.say(
        f"The posts use {counted(len(words), 'word')} of the lexicon. Those in the figure make up "
        f"{shown / words['uses'].sum():.0%} of all the uses."
    )
    display.figure(
        posts_plots.word_bars(shares, "Share of all posts"),
        "The opinion words that most posts hold.",
    )


def _show_telling_words(study: Study) -> None:
    counts, labels = study.corpus.counts[study.posts["row"].to_numpy()], study.posts["label"]
    gain, rows = information_gain(counts, labels), []
    for column in np.argsort(-gain, kind="stable")[:MOST_ROWS]:
        holding = labels.iloc[counts.matrix[:, [column]].tocoo().row]
        leaning = (holding.value_counts() / labels.value_counts()).idxmax()
        rows.append((counts.words[column], len(holding), leaning, gain[column]))
    display.table(
        pd.DataFrame(rows, columns=["Word", "Posts", "Most frequent in", "Information, bits"]),
        "The words whose presence says most about a post's label.",
        decimals=3,
        index=False,
    )


def show_negation(study: Study) -> None:
    """Say how many labels depend on the handling of negation."""
    if _has_own_labels(study):
        display.say(_NOT_SCORED)
        return
    if not bundled_list("negations", study.corpus.language):
        display.say("bnlab knows the negations of Spanish and English only, so they are ignored.")
        return
    rule = study.settings.labels
    other = score_corpus(
        study.corpus,
        study.lexicon,
        negation=not rule.negation,
        neutral=rule.neutral,
        threshold=rule.threshold,
    )
    changed = other["label"].array[study.posts["row"].to_numpy()] != study.posts["label"].array
    now, otherwise = ("on", "off") if rule.negation else ("off", "on")
    display.say(
        f"Negation is {now} in this study. Switching it {otherwise} would change "
        f"{counted(int(changed.sum()), 'label')}, or {changed.mean():.1%} of them."
    )
