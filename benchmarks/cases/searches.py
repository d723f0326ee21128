"""The searches that are driven by accuracy: evolution and the four greedy ones."""

from functools import partial

import bnlab
from benchmarks.harness import Case
from benchmarks.tables import timing_table, uci_table, word_table

TABLES = {
    "timing": lambda: timing_table()[::2],
    "car": partial(uci_table, "car"),
    "kr.vs.kp": partial(uci_table, "kr.vs.kp"),
    "soybean, with gaps": partial(uci_table, "soybean"),
    "letter": partial(uci_table, "letter"),
    "5,000 x 172, 3 classes": partial(word_table, 5_000, 172, 3),
    "50,000 x 172, 3 classes": partial(word_table, 50_000, 172, 3),
    "500 words": partial(word_table, 12_000, 500),
}
SLOW = {"letter", "50,000 x 172, 3 classes", "500 words"}
ON_TIMING = {
    "EvolvedTAN": {"target": 0.5, "published_peer": ("20,000 bnlearn refits", 640)},
    "HillClimbTAN": {"target": 1.75, "published_peer": ("bnclassify, one sweep", 175)},
    "SuperParentTAN": {"target": 1.75, "published_peer": ("bnclassify, one sweep", 14)},
    "BSEJ": {"target": 1.75, "published_peer": ("bnclassify, one sweep", 253)},
    "FSSJ": {"target": 1.75, "published_peer": ("bnclassify, unfinished", 120)},
}


def fit(model, table):
    return partial(getattr(bnlab, model)().fit, *TABLES[table]())


def watched_evolution():
    X_train, X_test, y_train, y_test = timing_table()
    watching = {"held_out": (X_test, y_test), "callback": lambda history: False}
    return partial(bnlab.EvolvedTAN().fit, X_train, y_train, **watching)


CASES = [
    *(
        Case(
            f"{model}: {table}",
            partial(fit, model, table),
            ten_times=f"{model}: 5,000 x 172, 3 classes" if table.startswith("50,000") else None,
            slow=table in SLOW,
            **(targets if table == "timing" else {}),
        )
        for model, targets in ON_TIMING.items()
        for table in TABLES
    ),
    Case("EvolvedTAN: timing, with a held-out curve and a callback", watched_evolution),
]
