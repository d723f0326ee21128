"""SDBN (fit and predict), its baselines and TextClassifier, on real reviews and tweets."""

import functools
from functools import partial

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import Binarizer

import bnlab
from benchmarks.harness import SHARED, Case
from benchmarks.results.lexicons import read_lines
from bnlab.analysis.sdbn_trials import svm_pipeline, top_words
from bnlab.study.sdbn_stages import SdbnExperiments
from bnlab.text.extracts import Subjectivity, subjective_extracts
from bnlab.text.priors import read_sentiwordnet
from bnlab.text.splitting import split_texts

AMAZON = SHARED / "data" / "amazon"
SENTIWORDNET = SHARED / "data" / "lexicons" / "SentiWordNet_3.0.0.txt"


@functools.cache
def experiments():
    return SdbnExperiments(bnlab.open_study("amazon"))


def tfidf(n_words):
    """The electronics domain's top words, and their priors."""
    domain = experiments().domains["electronics"]
    counts, y = domain.group.counts, domain.group.y.to_numpy()
    frame = top_words(counts, y, n_words).transform(counts)
    return frame.sparse.to_coo().tocsr(), y, domain.priors_of(frame.columns)


def review_table(n_words, transformer):
    X, y, _ = tfidf(n_words)
    discrete = transformer().fit_transform(X, y).astype(int)
    return train_test_split(discrete, y, test_size=0.4, random_state=0)


# peers.py runs Weka's K2 on these.
TABLES = {
    "reviews, 100 words in bins": lambda: review_table(100, bnlab.MDLDiscretizer),
    "reviews, 100 words": partial(review_table, 100, Binarizer),
    "reviews, 1,000 words": partial(review_table, 1000, Binarizer),
}


def sdbn(table):
    X_train, X_test, y_train, _ = TABLES[table]()
    model = bnlab.SDBN(tfidf(X_train.shape[1])[2])
    return lambda: model.fit(X_train, y_train).predict(X_test)


def kernel_bayes(n_words):
    X, y, _ = tfidf(n_words)
    return lambda: bnlab.KernelNaiveBayes().fit(X[::2], y[::2]).predict(X[1::2])


def reviews(domains, n_texts):
    posts = bnlab.read_texts([AMAZON / domain for domain in domains], label="label")
    posts = posts.sample(n_texts, random_state=0)
    return posts["text"].to_numpy(object), posts["label"].isin(["1", "positive"]), "en"


MIXED = ("books", "dvd", "electronics", "health", "kitchen", "software", "video")
TEXTS = {
    "1,200 short reviews": partial(reviews, ["electronics"], 1_200),
    "1,200 long reviews": partial(reviews, ["dvd"], 1_200),
    "1,200 mixed reviews": partial(reviews, MIXED, 1_200),
    "12,000 mixed reviews": partial(reviews, MIXED, 12_000),
    "2,163 tweets, 3 classes": lambda: (read_lines("text"), np.array(read_lines("labels")), "es"),
}


def fit_text_classifier(name):
    texts, y, language = TEXTS[name]()
    return partial(bnlab.TextClassifier(language).fit, texts, y)


def fit_svm(name):
    texts, y, _ = TEXTS[name]()
    return partial(svm_pipeline().fit, texts, y)


def use_text_classifier(action):
    texts, y, language = TEXTS["1,200 long reviews"]()
    return partial(action, bnlab.TextClassifier(language).fit(texts, y), texts)


def extracts(name):
    subjectivity = Subjectivity.from_pang_lee(AMAZON / "subjectivity.zip")
    return partial(subjective_extracts, split_texts(TEXTS[name]()[0]), subjectivity)


def menus(n_words):
    from bnlab.views.reviews.controls import try_settings

    return partial(try_settings, experiments(), "dvd", n_words, "bayes", bins=False)


def sized(job, prepare, names):
    return [
        Case(
            f"{job}: {name}",
            partial(prepare, name),
            ten_times=f"{job}: 1,200 mixed reviews" if name.startswith("12,000") else None,
        )
        for name in names
    ]


CASES = [
    *sized("SDBN", sdbn, TABLES),
    *(Case(f"KernelNaiveBayes: {n:,} words", partial(kernel_bayes, n)) for n in (100, 1000)),
    *sized("TextClassifier fit", fit_text_classifier, TEXTS),
    *(
        Case(
            f"TF-IDF and SVM ({name})",
            partial(fit_svm, name),
            peer_of=f"TextClassifier fit: {name}",
        )
        for name in TEXTS
    ),
    Case(
        "TextClassifier predict: 1,200 long reviews",
        partial(use_text_classifier, lambda model, texts: model.predict(texts)),
    ),
    Case(
        "TextClassifier explain: one review",
        partial(use_text_classifier, lambda model, texts: model.explain(texts[0])._repr_html_()),
    ),
    *sized("Subjective extracts", extracts, ["1,200 mixed reviews", "12,000 mixed reviews"]),
    Case("read_sentiwordnet", lambda: partial(read_sentiwordnet, SENTIWORDNET)),
    *(Case(f"Notebook 09's menus: {n:,} words", partial(menus, n)) for n in (100, 1000)),
]
