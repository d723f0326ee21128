"""The tables on which classifiers are timed and tested."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.harness import SHARED

UCI = ("car", "kr.vs.kp", "letter", "soybean", "vote")


def in_form(matrix, form):
    """A sparse word matrix as a "matrix", a "sparse frame", a "dense frame" or one of "text"."""
    if form == "matrix":
        return matrix
    words = [f"w{j:03}" for j in range(matrix.shape[1])]
    if form == "sparse frame":
        return pd.DataFrame.sparse.from_spmatrix(matrix, columns=words)
    values = matrix.toarray()
    return pd.DataFrame(np.where(values, "yes", "no") if form == "text" else values, columns=words)


@cache
def timing_table(form="matrix"):
    """X_train, X_test, y_train, y_test of the synthetic table of the first paper's size."""
    folder = SHARED / "reference" / "timing"
    parts = [pd.read_csv(folder / f"paper_{part}.csv") for part in ("train", "test")]
    X = [in_form(sparse.csr_array(part.iloc[:, :-1].to_numpy()), form) for part in parts]
    return *X, *(part.iloc[:, -1] for part in parts)


@cache
def uci_table(name):
    """X and y of one of `UCI`. Values are text, but for letter's whole numbers."""
    lines = (SHARED / "data" / "uci" / f"{name}.arff").read_text(encoding="utf-8").splitlines()
    names = [line.split()[1].strip("'") for line in lines if line.lower().startswith("@attribute")]
    rows = [
        [value.strip(" '") for value in line.split(",")]
        for line in lines
        if line.strip() and line[0] not in "%@"
    ]
    table = pd.DataFrame(rows, columns=names).replace("?", np.nan)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    return X.astype(int) if name == "letter" else X, y


@cache
def word_table(rows, words, classes=2, seed=0, length=8):
    """A simulated presence matrix (CSR) and its labels.

    Word frequencies follow Zipf's law and differ by class, and a fifth of the words in a post
    bring the next word of the vocabulary with them. Posts have about `length` words.
    """
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    post = np.repeat(np.arange(rows), rng.poisson(length / 1.2, rows))
    word = np.empty_like(post)
    for c in range(classes):
        rates = rng.lognormal(0, 0.4, words) / (np.arange(words) + 10)
        own = y[post] == c
        word[own] = rng.choice(words, own.sum(), p=rates / rates.sum())
    paired = rng.random(len(post)) < 0.2
    entries = np.append(post, post[paired]), np.append(word, (word[paired] + 1) % words)
    counts = sparse.csr_matrix((np.ones(len(entries[0])), entries), shape=(rows, words))
    return sparse.csr_array(counts > 0).astype(np.int8), y
