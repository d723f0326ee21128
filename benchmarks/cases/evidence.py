"""SupportedTAN, the evidence for edges and pairs, contrasts, and the recovery experiment."""

from functools import partial

import numpy as np
import pandas as pd

import bnlab
from benchmarks.harness import Case
from benchmarks.tables import uci_table, word_table
from bnlab.analysis.contrasts import distinctive_edges, neighbours
from bnlab.analysis.group import Group
from bnlab.analysis.networks import fit_networks
from bnlab.analysis.recovery import recovery_experiment
from bnlab.text.counts import WordCounts


def posts(rows, words, **options):
    X, y = word_table(rows, words, **options)
    return X, y, np.random.default_rng(0).integers(60, size=rows)


TABLES = {
    "17,000 x 133": partial(posts, 17_000, 133),
    "170,000 x 133": partial(posts, 170_000, 133),
    "17,000 x 1,000, 3 classes": partial(posts, 17_000, 1_000, classes=3),
    "17,000 x 5,000": partial(posts, 17_000, 5_000),
    "2,000 long reviews x 1,000": partial(posts, 2_000, 1_000, length=120),
    "letter": lambda: (*uci_table("letter"), None),
}


def fit(table):
    X, y, authors = table()
    return lambda: bnlab.SupportedTAN().fit(X, y, authors=authors)


def evidence(table):
    return partial(bnlab.edge_evidence, fit(table)(), *table())


def group(rows=17_000, seed=0):
    X, y, authors = posts(rows, 20_000, seed=seed, length=12)
    counts = WordCounts(X, [f"w{j}" for j in range(X.shape[1])])
    frame = pd.DataFrame({"text": "", "label": y, "author": authors})
    return Group("simulated", frame, counts, bnlab.Vocabulary(133))


def pairs(rows=17_000, seed=0):
    one = group(rows, seed)
    return bnlab.PairEvidence(one.X, one.y, one.authors, one.counts)


def look_up(pair, rows=17_000):
    return partial(pairs(rows).of, [pair])


def three_groups():
    return {f"group {seed}": pairs(seed=seed) for seed in range(3)}


OUTSIDE = "Evidence of a pair outside the vocabulary"

CASES = [
    *(
        Case(
            f"{job}, {name}",
            partial(prepare, table),
            ten_times=f"{job}, 17,000 x 133" if name == "170,000 x 133" else None,
        )
        for job, prepare in {"SupportedTAN": fit, "edge_evidence": evidence}.items()
        for name, table in TABLES.items()
    ),
    Case("Evidence of a pair in the vocabulary", partial(look_up, ("w3", "w4")), target=0.1),
    Case(OUTSIDE, partial(look_up, ("w3", "w900")), target=0.1),
    Case(f"{OUTSIDE}, 170,000 posts", partial(look_up, ("w3", "w900"), 170_000), ten_times=OUTSIDE),
    Case("Evidence of all pairs of 133 words", lambda: pairs().all),
    Case("neighbours, 3 groups", lambda: partial(neighbours, "w3", three_groups())),
    Case("distinctive_edges, 3 groups", lambda: partial(distinctive_edges, three_groups())),
    Case("fit_networks, 17,000 posts", lambda: partial(fit_networks, group(), {}, 0)),
    Case("recovery_experiment", lambda: recovery_experiment),
]
