"""Cleaning, labelling and choosing words."""

import subprocess
import sys
from functools import cache, partial

import numpy as np

import bnlab
from benchmarks.harness import SHARED, Case, Seconds
from bnlab.study.simulation.posts import simulate_posts
from bnlab.text.languages import guess_language
from bnlab.text.sentiment import score_corpus

DATA = SHARED / "data"
SENATE = DATA / "senate-117" / "tweets"
HU_LIU = DATA / "lexicons" / "opinion_lexicon.zip"

FIRST_CALL = """
import time, bnlab, pandas
start = time.perf_counter()
bnlab.label_sentiment(["¡Qué buen día para Chile!", "Una vergüenza"], "es")
print(time.perf_counter() - start)
"""


@cache
def senate_texts():
    return bnlab.read_texts(SENATE)["text"]


@cache
def deputies_texts():
    return bnlab.read_texts(DATA / "deputies-2018" / "poltweets.rda")["text"]


@cache
def senate_corpus():
    corpus = bnlab.clean_posts(senate_texts(), "en")
    return corpus, score_corpus(corpus, bnlab.load_lexicon(None, "en"))["label"]


def read_clean_and_label():
    corpus = bnlab.clean_posts(bnlab.read_texts(SENATE)["text"], "en")
    return score_corpus(corpus, bnlab.load_lexicon(HU_LIU, "en"))


def first_call():
    result = subprocess.run([sys.executable, "-c", FIRST_CALL], capture_output=True, check=True)
    return Seconds(result.stdout)


def choose_words(size, n_posts, **settings):
    corpus, labels = senate_corpus()
    rows = np.arange(n_posts)
    vocabulary = bnlab.Vocabulary(size, **settings)
    return partial(vocabulary.fit_transform, corpus.counts[rows], labels.iloc[rows])


def mark_words():
    counts, texts = senate_corpus()[0].counts, senate_texts()[:10_000].tolist()
    return lambda: [counts.spans(text, ["health", "care"]) for text in texts]


def on(function, texts, *arguments, **options):
    return lambda: partial(function, texts(), *arguments, **options)


TEXTS = {
    "5 tweets": (lambda: deputies_texts()[:5], "es"),
    "18,658 deputies' tweets": (deputies_texts, "es"),
    "215,248 Senate tweets": (senate_texts, "en"),
    "one post of a megabyte": (lambda: [" ".join(senate_texts()[:5_000])], "en"),
}
TENTH = "clean_posts, a tenth of the Senate tweets"
WORDS = "Vocabulary, 133 words of 20,000 posts"

CASES = [
    Case("Read, clean and label the Senate tweets", lambda: read_clean_and_label, 10, slow=True),
    Case("label_sentiment, first call in a process", lambda: first_call),
    Case("clean_posts, the demo", on(bnlab.clean_posts, lambda: simulate_posts()["text"], "es")),
    Case(TENTH, on(bnlab.clean_posts, lambda: senate_texts()[::10], "en")),
    Case("clean_posts, Senate tweets", on(bnlab.clean_posts, senate_texts, "en"), ten_times=TENTH),
    *(
        Case(f"{function.__name__}, {name}", on(function, texts, language))
        for function in (bnlab.tokenize, bnlab.label_sentiment)
        for name, (texts, language) in TEXTS.items()
    ),
    Case("guess_language, Senate tweets", on(guess_language, senate_texts)),
    Case("load_lexicon, iSOL", lambda: partial(bnlab.load_lexicon, DATA / "lexicons" / "isol")),
    Case(WORDS, partial(choose_words, 133, 20_000)),
    Case(
        "Vocabulary, 133 words of 200,000 posts",
        partial(choose_words, 133, 200_000),
        ten_times=WORDS,
    ),
    Case(
        "Vocabulary, 5,000 words of 200,000 posts by information gain, TF-IDF",
        partial(choose_words, 5_000, 200_000, rank="information_gain", weighting="tfidf"),
    ),
    Case("Mark two words in 10,000 posts", mark_words),
]
