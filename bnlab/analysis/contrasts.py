"""How groups differ in their word links. `evidence` maps each group's name to its PairEvidence."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, stats

from bnlab.analysis.evidence import Pair, PairEvidence, ratio_to_chance, strongest_first
from bnlab.analysis.verdicts import NO_EVIDENCE, WEAK
from bnlab.classifiers.chance import membership
from bnlab.common.errors import BnlabError

DISTINCTIVE_RATE = 0.05
_COLUMNS = {
    **dict.fromkeys(["group", "parent", "child"], "str"),
    **dict.fromkeys(["per_1000", "per_1000_elsewhere", "ratio", "ratio_elsewhere"], "float"),
    **{"p": "float", "q": "float", "distinctive": "bool"},
}


def neighbours(word: Any, evidence: Mapping[str, PairEvidence], top: int = 8) -> pd.DataFrame:
    """In each group, the `top` vocabulary words most surely linked to `word`, weak links included.

    The columns are `group` (categories: all groups), `neighbour`, and those of `edge_evidence`.
    """
    frames = []
    for name, pairs in evidence.items():
        links = pairs.of((word, other) for other in pairs.words if other != pairs.spelling(word))
        links = strongest_first(links[links["verdict"] != NO_EVIDENCE]).head(top)
        frames.append(links.assign(parent=name))
    found = pd.concat(frames, ignore_index=True)
    found = found.rename(columns={"parent": "group", "child": "neighbour"})
    return found.astype({"group": pd.CategoricalDtype(list(evidence))})


def side_by_side(found: pd.DataFrame) -> pd.DataFrame:
    """The result of `neighbours` as text, with a column for each group."""
    columns = {
        name: pd.Series(
            [
                f"{link.neighbour} ({link.ratio:.1f}×{', weak' if link.verdict == WEAK else ''})"
                for link in links.itertuples()
            ],
            dtype=object,
        )
        for name, links in found.groupby("group", observed=False)
    }
    return pd.DataFrame(columns).fillna("").rename(index=lambda rank: rank + 1)


def distinctive_edges(evidence: Mapping[str, PairEvidence]) -> pd.DataFrame:
    """Each group's supported links, and whether it uses each more than the other groups do.

    The test takes authors as its cases, so one author adds about 1 to z at most, however much they
    write. Without authors it takes posts. `ratio` tells whether the link is also tighter.

    Returns
    -------
    A row for each group and supported pair of words that attract each other, best first: group,
    parent, child, per_1000 (posts with both) and ratio (to chance), the same two `_elsewhere`, p,
    q, and `distinctive` (q is 0.05 or less). With one group there are no rows.
    """
    supported = {name: _attracting(pairs) for name, pairs in evidence.items()}
    # Every link is tested in every group, since a group's own links were chosen for their use.
    links = list({frozenset(pair): pair for own in supported.values() for pair in own}.values())
    if len(evidence) < 2 or not links:
        return pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)

    uses = {name: _count_uses(pairs, links) for name, pairs in evidence.items()}
    frames = []
    for name, own in supported.items():
        elsewhere = _pool([use for other, use in uses.items() if other != name])
        frame = pd.DataFrame(
            [(name, *link) for link in links], columns=["group", "parent", "child"]
        )
        chosen = set(map(frozenset, own))
        is_own = [frozenset(link) in chosen for link in links]
        frames.append(frame.assign(**_compare(uses[name], elsewhere), own=is_own))
    tests = pd.concat(frames, ignore_index=True)
    tests["q"] = stats.false_discovery_control(tests["p"])
    tests["distinctive"] = tests["q"] <= DISTINCTIVE_RATE
    return tests.loc[tests["own"], list(_COLUMNS)].sort_values(
        "p", kind="stable", ignore_index=True
    )


class _Uses(NamedTuple):
    """Links as used by authors. Where they are unknown, each post is its own."""

    together: sparse.csc_array  # (authors, links)
    posts: np.ndarray  # (authors,)
    expected: np.ndarray  # (links,)


def _attracting(pairs: PairEvidence) -> list[Pair]:
    if not pairs.test.indicators.are_words:
        raise BnlabError("Groups are contrasted on words. Give tables of counts or of 0 and 1.")
    first, second, z = pairs.test.supported()
    return [
        (pairs.words[a], pairs.words[b]) for a, b in zip(first[z > 0], second[z > 0], strict=True)
    ]


def _count_uses(pairs: PairEvidence, links: list[Pair]) -> _Uses:
    test, _, first, second = pairs.locate(links)
    by_author = membership(test.units, test.units.max() + 1)
    expected = test.strata.expected(first, second)[0].sum(axis=0)
    # Outside words lengthen the posts. The group's own pairs keep the figures shown elsewhere.
    inside = np.maximum(first, second) < len(pairs.words)
    expected[inside] = pairs.test.strata.expected(first[inside], second[inside])[0].sum(axis=0)
    return _Uses(by_author @ test.joint(first, second), by_author.sum(axis=1), expected)


def _pool(groups: list[_Uses]) -> _Uses:
    together, posts, expected = zip(*groups, strict=True)
    return _Uses(sparse.vstack(together), np.concatenate(posts), np.sum(expected, axis=0))


def _compare(here: _Uses, elsewhere: _Uses) -> dict[str, np.ndarray]:
    columns = {"p": stats.norm.sf(_used_more(here, elsewhere))}
    for suffix, uses in ("", here), ("_elsewhere", elsewhere):
        together = uses.together.sum(axis=0)
        columns[f"per_1000{suffix}"] = 1000 * together / uses.posts.sum()
        columns[f"ratio{suffix}"] = ratio_to_chance(together, uses.expected)
    return columns


def _used_more(here: _Uses, elsewhere: _Uses) -> np.ndarray:
    """Each link's z in a score test of equal rates of use, its variance taken between authors."""
    together, posts, _ = _pool([here, elsewhere])
    is_here = np.arange(len(posts)) < len(here.posts)
    # An author's say grows with their posts, but to no more than twice that of a typical author.
    weights = 1 / (posts + np.median(posts))
    rate = weights @ together / (weights @ posts)
    sides = weights * (is_here - np.average(is_here, weights=weights * posts))
    # The sum of (sides * (together - rate * posts)) ** 2, expanded so that `together` stays sparse.
    variance = (
        sides**2 @ together**2
        - 2 * rate * ((sides**2 * posts) @ together)
        + rate**2 * (sides**2 @ posts**2)
    )
    return sides @ together / np.sqrt(np.maximum(variance, 1e-12))
