from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from bnlab import BnlabError, find_blocs
from bnlab.votes.blocs import bloc_by_party, compare_k
from bnlab.votes.bootstrap import Bootstrap
from bnlab.votes.orientation import OrientationWarning

POSITIONS = pd.DataFrame(
    {"left_right": [0.9, -1, 0, 1, -0.9, 0.1], "dimension_2": [0, 0, 0.9, 0, 0, -0.9]},
    index=list("abcdef"),
)


def test_oriented_blocs_run_from_left_to_right():
    blocs = find_blocs(POSITIONS)
    assert blocs.tolist() == ["right", "left", "centre", "right", "left", "centre"]
    assert blocs.cat.ordered and list(blocs.cat.categories) == ["left", "centre", "right"]
    for k in (2, 4, 5, 6):
        names = find_blocs(POSITIONS, k).cat.categories
        assert (len(names), names[0], names[-1]) == (k, "left", "right")


def test_no_side_is_named_on_a_guess():
    for coordinates in (POSITIONS.rename(columns={"left_right": "x"}), POSITIONS.to_numpy()):
        with pytest.warns(OrientationWarning, match="right="):
            assert list(find_blocs(coordinates, 2).cat.categories) == ["bloc 1", "bloc 2"]


def test_a_second_dimension_counts_only_when_asked_for():
    assert find_blocs(POSITIONS, 3)[["c", "f"]].nunique() == 1
    assert find_blocs(POSITIONS, 4, n_dims=2).value_counts().tolist() == [2, 2, 1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_blocs_are_the_best_of_all_cuts_in_any_order_of_members(seed):
    x = pd.Series(np.random.default_rng(seed).uniform(-1, 1, 25), name="left_right").sort_values()
    best = min(
        sum(part.var() * len(part) for part in np.split(x.to_numpy(), cuts))
        for cuts in combinations(range(1, len(x)), 2)
    )
    blocs = find_blocs(x)
    assert ((x - x.groupby(blocs).transform("mean")) ** 2).sum() == pytest.approx(best)
    assert find_blocs(x.sample(frac=1, random_state=seed))[x.index].equals(blocs)


@pytest.mark.parametrize(
    ("coordinates", "options", "message"),
    [
        (POSITIONS[:2], {}, "2 members hold only 2"),
        (POSITIONS, {"k": 0}, "number of blocs"),
        (POSITIONS, {"n_dims": 3}, "the 2 dimensions"),
        (POSITIONS.replace(0.1, np.nan), {}, "f has none"),
    ],
)
def test_impossible_blocs_get_a_message(coordinates, options, message):
    with pytest.raises(BnlabError, match=message):
        find_blocs(coordinates, **options)


def test_bloc_by_party_counts_every_member():
    party = pd.Series({"a": "A", "d": "A", "c": "A", "b": "Z", "e": "Z", "dropped": "Q"})
    table = bloc_by_party(find_blocs(POSITIONS), party)
    assert list(table.index) == ["Z", "(none given)", "A"]
    assert table.to_numpy().tolist() == [[2, 0, 0], [0, 1, 0], [0, 1, 2]]


def test_compare_k_prefers_the_planted_number():
    table = compare_k(POSITIONS, max_k=9)
    assert list(table.index) == [2, 3, 4, 5, 6]
    assert table["silhouette"].idxmax() == 3
    assert table.loc[3, "explained"] == pytest.approx(
        1 - 0.015 / (6 * POSITIONS.var(ddof=0).iloc[0])
    )


def test_a_member_who_changes_bloc_between_refits_is_between_them():
    coordinates = POSITIONS[["left_right"]]
    refits = np.repeat(coordinates.to_numpy()[None], 4, axis=0)
    refits[0, 5] = 0.8
    between = Bootstrap(coordinates, refits).between_blocs(find_blocs(coordinates))
    assert between.to_dict("index") == {
        "f": {"bloc": "centre", "position": 0.1, "stays": 0.75, "otherwise": "right"}
    }
