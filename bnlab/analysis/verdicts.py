"""From the figures of a pair to a verdict, in plain words."""

import numpy as np
import pandas as pd

from bnlab.classifiers.pairs import FALSE_DISCOVERY_RATE, FEWEST_AUTHORS, LARGEST_SHARE, PairTest

VERDICTS = SUPPORTED, WEAK, NO_EVIDENCE = ("supported", "weak", "no evidence")
# The best of thousands of pairs always has a small p, so "weak" too goes by the corrected q.
WEAK_DISCOVERY_RATE = 0.25

_AUTHOR_RULE = f"{FEWEST_AUTHORS} or more authors, none with over {LARGEST_SHARE:.0%} of the uses"


def judge(
    pairs: pd.DataFrame,
    widely_used: np.ndarray,
    used: np.ndarray,
    q_given: np.ndarray,
    test: PairTest,
) -> pd.DataFrame:
    """`pairs` with a `verdict` and its `reason`.

    `used` is whether both words occur at all, and `q_given` is the q of `PairTest.z_given`.
    """
    passed = pairs["q"] <= FALSE_DISCOVERY_RATE
    rules = [
        (
            passed & widely_used & (pairs["sign"] == "+"),
            SUPPORTED,
            f"The words occur together more often than {_allowed_for(test)} explain.",
        ),
        (
            passed & widely_used,
            SUPPORTED,
            f"The words occur together less often than {_allowed_for(test)} explain.",
        ),
        (passed, WEAK, "It passes the test, but rests on a few authors or mostly on one."),
        (
            pairs["q"] <= WEAK_DISCOVERY_RATE,
            WEAK,
            "It is suggestive, but not strong enough once all the pairs searched are allowed for.",
        ),
        (~used, NO_EVIDENCE, "At least one of the words never occurs in these posts."),
        (
            q_given <= WEAK_DISCOVERY_RATE,
            NO_EVIDENCE,
            "It shows only when posts are compared by class and length. Labels computed from the "
            "words can make such a link.",
        ),
        (
            pairs["p"] < 0.05,
            NO_EVIDENCE,
            "Among so many pairs searched, chance alone makes some that look like this.",
        ),
        (
            pairs["together"] == 0,
            NO_EVIDENCE,
            "The words never occur together, which chance can explain.",
        ),
        (True, NO_EVIDENCE, "Chance can explain how often the words occur together."),
    ]
    conditions, verdicts, reasons = zip(*rules, strict=True)
    rule = np.select(conditions, range(len(rules)))
    return pairs.assign(
        verdict=pd.array(verdicts, dtype="str")[rule], reason=pd.array(reasons, dtype="str")[rule]
    )


def _allowed_for(test: PairTest) -> str:
    return "class, post length and chance" if test.strata.by_length else "class and chance"


def summarise(test: PairTest) -> str:
    """A sentence: how many pairs are supported or, where none is, why."""
    n_significant, n_supported = len(test.significant()[0]), len(test.supported()[0])
    searched = f"of the {test.n_searched:,} pairs searched"
    if n_supported:
        return f"{n_supported:,} {searched} {'is' if n_supported == 1 else 'are'} supported."
    if not n_significant:
        return (
            f"No edge is supported: in {len(test.y):,} posts, none {searched} departs from what "
            f"{_allowed_for(test)} explain. More posts may reveal links."
        )
    assert test.authors is not None
    n_authors = test.authors.max() + 1
    return (
        f"No edge is supported: {n_significant:,} {searched} passed the test, but an edge also "
        f"needs {_AUTHOR_RULE}, and none has that. These posts have {n_authors:,} "
        f"author{'' if n_authors == 1 else 's'}."
    )
