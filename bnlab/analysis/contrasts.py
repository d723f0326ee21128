"""How groups differ in their word links. `evidence` maps each group's name to its PairEvidence."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, stats

from bnlab.analysis.evidence import Pair, PairEvidence, strongest_first
from bnlab.analysis.verdicts import NO_EVIDENCE, WEAK
from bnlab.classifiers.chance import membership
from bnlab.common.errors import BnlabError

DISTINCTIVE_RATE = 0.05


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
    """Each group's supported links, and whether each is stronger there than in the other groups.

    A link's strength is the share of posts that hold both words, less what chance gives. The t-test
    takes authors as its cases, so a difference that one author makes has a t of about 1 at most.

    Returns
    -------
    A row for each group and supported pair of words that attract each other, best first: group,
    parent, child, per_1000 (posts with both) and ratio (to chance), the same two `_elsewhere`, p,
    q, and `distinctive` (q is 0.05 or less). With one group there are no rows.
    """
    supported = {name: _attracting(pairs) for name, pairs in evidence.items()}
    # Every link is tested in every group, since a group's own links were chosen for being strong.
    links = list({frozenset(pair): pair for own in supported.values() for pair in own}.values())
    if len(evidence) < 2 or not links:
        numbers = ["per_1000", "per_1000_elsewhere", "ratio", "ratio_elsewhere", "p", "q"]
        types = dict.fromkeys(["group", "parent", "child"], "str") | dict.fromkeys(numbers, "float")
        return pd.DataFrame(columns=list(types)).astype(types).assign(distinctive=False)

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
    return tests[tests.pop("own")].sort_values("p", kind="stable", ignore_index=True)


class _Uses(NamedTuple):
    """Links as used by authors. Where they are unknown, each post is its own."""

    together: sparse.csr_array  # (authors, links)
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
    columns, strengths, variance = {}, [], 0.0
    for suffix, uses in ("", here), ("_elsewhere", elsewhere):
        together, n_posts = uses.together.sum(axis=0), uses.posts.sum()
        columns[f"per_1000{suffix}"] = 1000 * together / n_posts
        columns[f"ratio{suffix}"] = together / np.where(uses.expected > 1e-9, uses.expected, np.nan)
        strengths.append((together - uses.expected) / n_posts)
        variance += _jackknife_variance(uses, together / n_posts)
    t = (strengths[0] - strengths[1]) / np.sqrt(np.maximum(variance, 1e-300))
    freedom = min(len(here.posts), len(elsewhere.posts)) - 1
    # One author cannot show what is the group's and what is their own.
    p = np.minimum(2 * stats.t.sf(t, freedom), 1.0) if freedom else np.ones(len(t))
    return dict(sorted(columns.items())) | {"p": p}


def _jackknife_variance(uses: _Uses, rate: np.ndarray) -> np.ndarray:
    """The summed squares of how far each link's rate moves as each author is left out."""
    weights = 1 / np.maximum(uses.posts.sum() - uses.posts, 1) ** 2
    cross = (weights * uses.posts) @ uses.together
    return weights @ uses.together**2 - 2 * rate * cross + rate**2 * (weights @ uses.posts**2)
