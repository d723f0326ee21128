"""The count-based classifiers, their inspection, and MDL bins. Fits include prediction."""

import subprocess
import sys
from functools import partial

import numpy as np
from sklearn.model_selection import train_test_split

import bnlab
from benchmarks.harness import Case, Seconds
from benchmarks.tables import timing_table, uci_table, word_table


def split(X, y):
    return train_test_split(X, y, test_size=0.3, random_state=0)


def counted_words():
    """Counts rather than presence, so that the test rows hold unseen values."""
    X, y = word_table(17_000, 1_000)
    counts = X.astype(np.int64)
    counts.data = np.random.default_rng(0).geometric(0.7, X.nnz)
    return split(counts, y)


TABLES = {
    "timing, sparse": timing_table,
    "timing, sparse frame": partial(timing_table, "sparse frame"),
    "timing, dense frame": partial(timing_table, "dense frame"),
    "timing, frame of text": partial(timing_table, "text"),
    "letter": lambda: split(*uci_table("letter")),
    "kr.vs.kp": lambda: split(*uci_table("kr.vs.kp")),
    "soybean, with gaps": lambda: split(*uci_table("soybean")),
    "3 classes": lambda: split(*word_table(17_000, 133, 3)),
    "3 classes, 10x rows": lambda: split(*word_table(170_000, 133, 3)),
    "1,000 words": lambda: split(*word_table(17_000, 1_000)),
    "1,000 word counts": counted_words,
    "5,000 words": lambda: split(*word_table(17_000, 5_000)),
    "300,000 words": lambda: split(*word_table(17_000, 300_000, length=200)),
}
COMMON = ["timing, sparse", "letter", "kr.vs.kp", "soybean, with gaps", "3 classes"]
COMMON += ["3 classes, 10x rows", "1,000 words"]
FRAMES = ["timing, sparse frame", "timing, dense frame", "timing, frame of text"]
MODELS = {
    "NaiveBayes": ({}, [*COMMON, *FRAMES, "5,000 words", "300,000 words"]),
    "TAN": ({}, [*COMMON, *FRAMES, "1,000 word counts", "5,000 words"]),
    "ChowLiuMultinet": ({}, [*COMMON, "5,000 words"]),
    "KDB": ({}, [*COMMON, "5,000 words"]),
    "K2Network": ({"max_parents": 3}, [*COMMON, "5,000 words"]),
    "AODE": ({}, COMMON),
    "AveragedTAN": ({}, COMMON),
    "TAN, discriminative": ({"parameters": "discriminative"}, COMMON),
}
TARGETS = {
    "TAN: timing, sparse": {"target": 0.012, "published_peer": ("bnlearn", 0.12)},
    "TAN: timing, dense frame": {"target": 0.03, "published_peer": ("bnlearn", 0.12)},
    "K2Network: timing, sparse": {"target": 0.19, "published_peer": ("Weka", 1.9)},
    "AODE: timing, sparse": {"target": 0.1, "published_peer": ("bnclassify", 3.1)},
}
FIRST_FIT = """
import time, bnlab
started = time.perf_counter()
X = [[0, 1], [1, 0], [1, 1]]
bnlab.TAN().fit(X, [0, 1, 1]).predict(X)
print(time.perf_counter() - started)
"""


def fit_and_predict(model, table):
    X_train, X_test, y_train, _ = TABLES[table]()
    estimator = getattr(bnlab, model.split(",")[0])(**MODELS[model][0])
    return lambda: estimator.fit(X_train, y_train).predict(X_test)


def first_fit():
    command = [sys.executable, "-c", FIRST_FIT]
    return lambda: Seconds(subprocess.check_output(command, encoding="utf-8"))


def look_inside(action, table):
    X_train, X_test, y_train, _ = TABLES[table]()
    return partial(action, bnlab.TAN().fit(X_train, y_train), X_test[[0]])


def discretize(rows):
    X, y = word_table(rows, 5_000, length=80)
    weights = X.astype(float)
    weights.data = np.random.default_rng(0).lognormal(size=X.nnz)
    return partial(bnlab.MDLDiscretizer().fit_transform, weights, y)


INSPECTIONS = {
    "contributions": lambda model, row: model.contributions(row),
    "probability_table": lambda model, row: model.probability_table("x1"),
    "to_networkx": lambda model, row: model.to_networkx(),
    "to_pgmpy": lambda model, row: model.to_pgmpy(),
}
CASES = [
    *(
        Case(
            f"{model}: {table}",
            partial(fit_and_predict, model, table),
            ten_times=f"{model}: 3 classes" if "10x" in table else None,
            **TARGETS.get(f"{model}: {table}", {}),
        )
        for model, (_, tables) in MODELS.items()
        for table in tables
    ),
    Case("First fit in a new process", first_fit, target=1.5),
    *(
        Case(f"{name}: {table}", partial(look_inside, action, table))
        for name, action in INSPECTIONS.items()
        for table in ("timing, sparse", "1,000 words")
    ),
    Case("MDLDiscretizer: 2,000 reviews", partial(discretize, 2_000)),
    Case(
        "MDLDiscretizer: 20,000 reviews",
        partial(discretize, 20_000),
        ten_times="MDLDiscretizer: 2,000 reviews",
    ),
]
