"""Notebook 03: the posts that were read, what cleaning did to them, and the words that are left."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from bnlab.common.columns import counted
from bnlab.common.folding import fold
from bnlab.study.study import Study
from bnlab.text.splitting import find_tokens
from bnlab.views import display, posts_plots

MOST_ROWS = 15
N_EXAMPLES = N_HEAVIEST = 4
POSTS_HIDDEN = "This report quotes no post, so the examples are left out."

_DROPPED = {
    "retweets": "as retweets",
    "repeats": "as repeats",
    "other languages": "for being in another language",
    "empty after cleaning": "for having no word left",
}


def show_reading(study: Study) -> None:
    """Say what was read, which authors were matched, and which posts were left out."""
    display.say(" ".join(study.texts.reading))
    if study.settings.texts and study.settings.texts.unit == "sentence":
        display.say("The texts are split into sentences, and each sentence counts as a post.")
    if study.join is not None:
        display.say(" ".join(study.join.reading))
        _show_unmatched(study.join.unmatched)
    left_out = study.posts_left_out
    if left_out.empty:
        display.say(f"All {len(study.selected):,} posts go into cleaning.")
        return
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
    display.finding(
        f"Of {counted(len(study.texts.posts), 'post')} read, {len(study.selected):,} go into "
        f"cleaning. The rest are left out ({reasons})."
    )


def _show_unmatched(unmatched: pd.DataFrame) -> None:
    if unmatched.empty:
        return
    table = unmatched.head(MOST_ROWS).set_axis(["Author", "Posts", "Near matches"], axis=1)
    which = "Authors" if len(unmatched) <= MOST_ROWS else f"The {MOST_ROWS} busiest authors"
    display.table(
        table.replace({"Near matches": {"": None}}),
        f"{which} who match no member. A near match is never joined: if it is the same person, "
        "say so in a link table.",
        index=False,
    )


def show_steps(study: Study) -> None:
    """Tabulate what each step of cleaning changed."""
    corpus = study.corpus
    steps, read = corpus.steps, len(corpus.kept)
    dropped = -steps["posts left"].diff().iloc[1:].astype(int)
    reasons = ", ".join(f"{count:,} {_DROPPED[step]}" for step, count in dropped.items() if count)
    display.finding(
        f"Cleaning keeps {len(corpus.counts):,} of {counted(read, 'post')}, with "
        f"{counted(len(corpus.counts.words), 'different word')}."
        + (f" It drops {reasons}." if reasons else "")
    )
    if "other languages" in dropped and dropped["other languages"] > read / 4:
        display.finding(
            f'Many posts are not in the study\'s language, "{corpus.language}". '
            "Check texts.language in study.toml."
        )
    display.table(
        steps.reset_index()
        .assign(step=steps.index.str.capitalize())
        .rename(columns=str.capitalize),
        "What each step changed, in the order they ran. A link, a number or a punctuation mark "
        "counts as one word.",
        index=False,
    )
    if off := [step for step, runs in vars(study.settings.cleaning).items() if not runs]:
        display.say(f"Switched off in this study: {', '.join(off).replace('_', ' ')}.")
    for note in corpus.notes.values():
        display.say(note)


def show_examples(study: Study) -> None:
    """Show a few posts before and after cleaning, and the commonest respellings."""
    if display.posts_hidden():
        display.say(POSTS_HIDDEN)
    else:
        posts = short_posts(study)
        variety = posts["text"].map(lambda text: len({kind for _, kind, _ in find_tokens(text)}))
        posts = posts.loc[variety.sort_values(ascending=False, kind="stable").index[:N_EXAMPLES]]
        after = [shortened(" ".join(study.corpus.cleaned(row))) for row in posts["row"]]
        display.table(
            pd.DataFrame({"As written": posts["text"], "After cleaning": after}),
            "Posts before and after cleaning.",
            index=False,
        )
    corrections = study.corpus.corrections.sort_values(["uses", "typed"], ascending=[False, True])
    for step, words in corrections.groupby("step"):
        shown = words[~words["became"].map(fold).duplicated()][:8]
        examples = ", ".join(shown["typed"].str[:30] + " → " + shown["became"].str[:30])
        changed = counted(len(words), "different word")
        display.say(f'The step "{step}" changed {changed}, such as {examples}.')


def short_posts(study: Study) -> pd.DataFrame:
    """The shorter half of a seeded sample of posts, with their text on one line and cut to fit."""
    posts = study.posts.drop_duplicates("row")
    sample = posts.sample(min(len(posts), 400), random_state=study.settings.seed)
    lengths = sample["text"].str.len()
    sample = sample[lengths <= lengths.median()]
    return sample.assign(text=sample["text"].map(shortened))


def shortened(text: str, limit: int = 280) -> str:
    """A text on one line, cut at `limit` characters."""
    return " ".join(text[:limit].split()) + ("…" if len(text) > limit else "")


def show_activity(study: Study) -> None:
    """Draw posts per hour over time, as Figure 5 of Ruz et al. (2022) does, and over the day."""
    posts = study.posts
    if "time" not in posts or posts["time"].nunique() < 2:
        display.say("The texts have no times, or all the same one, so their pace is not drawn.")
        return
    dated = posts.dropna(subset="time")
    clock, groups = dated["time"].dt.tz_localize(None), dated["group"]
    undated = len(posts) - len(dated)
    if undated:
        display.say(f"Not drawn: {counted(undated, 'post')} with no readable time.")
    has_hours = clock.dt.hour.nunique() > 2
    rates, period = posts_per_hour(clock, groups, has_hours)
    averaged = "" if period == "hour" else f", averaged over each {period}"
    dates = f"from {clock.min():%Y-%m-%d} to {clock.max():%Y-%m-%d}"
    peak = (
        rates.sum(axis=1).idxmax().strftime("%Y-%m-%d at %H:00" if period == "hour" else "%Y-%m-%d")
    )
    display.figure(
        posts_plots.activity(rates),
        f"Posts per hour in each group {dates}{averaged}. Busiest {period}: {peak}.",
    )
    if has_hours:
        shares = pd.crosstab(clock.dt.hour, groups, normalize="columns")
        display.figure(
            posts_plots.daily_rhythm(shares.reindex(range(24), fill_value=0)),
            f"Each group's posts by hour of the day, in {dated['time'].dt.tz} time.",
        )


def posts_per_hour(
    clock: pd.Series, groups: pd.Series, has_hours: bool
) -> tuple[pd.DataFrame, str]:
    """Periods by groups, and the period: the shortest that leaves few enough points to draw."""
    days = (clock.max() - clock.min()).days
    period, hours = ("day", 24) if days <= 1500 else ("week", 168)
    if days <= 150 and has_hours:
        period, hours = "hour", 1
    starts = clock.dt.floor(f"{hours}h")
    counts = starts.groupby([starts, groups], observed=True).size().unstack(fill_value=0)
    return counts.asfreq(f"{hours}h", fill_value=0) / hours, period


def show_common_words(study: Study) -> None:
    """Draw the words that most of each group's posts hold."""
    counts, shares = study.corpus.counts, {}
    for name, rows in study.posts.groupby("group", observed=True)["row"]:
        share = pd.Series(counts[rows.to_numpy()].posts_per_word() / len(rows), counts.words)
        shares[name] = share[share > 0].sort_values(ascending=False, kind="stable")[:MOST_ROWS]
    display.figure(
        posts_plots.word_bars(shares, "Share of the group's posts"),
        "The commonest words of each group, by the share of its posts that hold them.",
    )


def show_word_tables(study: Study) -> None:
    """Tabulate the size of each group's table of posts by words, and its heaviest words."""
    for name, reason in study.groups_left_out.items():
        display.finding(f"No model is fitted to “{name}”: {reason}.")
    if not study.groups:
        return
    sizes, heaviest = [], []
    for name, group in study.groups.items():
        vocabulary = (
            clone(group.vocabulary).set_params(weighting="tfidf").fit(group.counts, group.y)
        )
        weights = vocabulary.transform(group.counts).sparse.to_coo().tocsr()
        per_post = np.diff(weights.indptr)
        sizes.append((name, *weights.shape, per_post.mean(), 100 * np.mean(per_post == 0)))
        totals, posts = np.ravel(weights.sum(axis=0)), np.ravel((weights > 0).sum(axis=0))
        heaviest += [
            (name, vocabulary.words_[word], posts[word], vocabulary.idf_[word], round(totals[word]))
            for word in np.argsort(-totals, kind="stable")[:N_HEAVIEST]
        ]
    columns = ["Group", "Posts", "Chosen words", "Chosen words in a post", "Posts with none, %"]
    words = study.settings.words
    rank = "that it uses most" if words.rank == "frequency" else "that say most about its labels"
    keep = f" Always chosen: {', '.join(words.keep)}." if words.keep else ""
    seen = "The models see whether a word is present."
    if words.weighting == "tfidf":
        seen = "Notebook 7 cuts their TF-IDF weights into bins. The others use their presence."
    display.say(f"Each group's words are those {rank}.{keep} {seen}")
    display.table(
        pd.DataFrame(sizes, columns=columns),
        "Each group's table of posts by words.",
        decimals=1,
        index=False,
    )
    display.table(
        pd.DataFrame(heaviest, columns=["Group", "Word", "Posts", "IDF", "Total TF-IDF"]),
        "The chosen words with the most TF-IDF weight over all of a group's posts.",
        index=False,
    )
