import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from bnlab import SDBN, BnlabError, K2Network
from bnlab.classifiers.score_table import guess_class_signs, local_probability
from bnlab.classifiers.scores import SCORES

# Four reviews of each class. "good" and "buy" go together in the positive ones, "bad" and "buy"
# in the negative ones, and every other pair is independent.
X = pd.DataFrame(
    {
        "good": [1, 1, 0, 0, 0, 0, 0, 0],
        "buy": [1, 1, 0, 0, 1, 1, 0, 0],
        "bad": [1, 0, 1, 0, 1, 1, 0, 0],
    }
)
Y = ["positive"] * 4 + ["negative"] * 4
PRIORS = {"good": 0.5, "bad": -0.8}


def random_table(seed, n_rows=400, n_words=12):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=n_rows)
    table = (random.random((n_rows, n_words)) < 0.2 + 0.1 * y[:, None]).astype(int)
    for word in range(1, n_words):
        copied = random.random(n_rows) < 0.3
        table[copied, word] = table[copied, word - 1]
    return table, y, random.uniform(-1, 1, n_words)


def test_the_worked_example_of_the_paper():
    # The paper prints the product, 0.359, and then 0.149, which Eq. 9 does not give.
    assert local_probability([0.723, 0.496], 1) * 1.219 == pytest.approx(0.359, abs=5e-4)
    assert local_probability([0.723, 0.496], 0.625) == pytest.approx(0.184, abs=5e-4)


def test_a_score_table_worked_by_hand():
    model = SDBN(PRIORS).fit(X, Y)
    positive, negative = model.score_table("positive"), model.score_table("negative")
    # A word in 2 of 4 reviews has probability 2.5 / 5, and one in none 0.5 / 5.
    assert positive.words["probability"].tolist() == pytest.approx([0.5, 0.5, 0.5])
    assert negative.words["probability"].tolist() == pytest.approx([0.1, 0.5, 0.5])
    # Product over sum is 1/12, 1/4, 1/4. Times the priors 3/4, 1/2, 1/10 for the positive class:
    assert positive.words["local_probability"].tolist() == pytest.approx([1 / 16, 1 / 8, 1 / 40])
    # With neutral priors the mean would be (1/24 + 1/8 + 1/8) / 3 = 7/72.
    assert positive.words["weight"].tolist() == pytest.approx([9 / 14, 9 / 7, 9 / 35])
    assert negative.words["weight"].tolist() == pytest.approx([3 / 14, 9 / 7, 81 / 35])
    assert positive.threshold == pytest.approx(np.log(4) / 8)
    # Two words that always go together, half of the time, share log 2.
    assert positive.pairs().to_numpy().tolist() == [
        ["good", "buy", pytest.approx(np.log(2) * np.sqrt(9 / 14 * 9 / 7))]
    ]
    assert negative.pairs().to_numpy().tolist() == [
        ["buy", "bad", pytest.approx(np.log(2) * np.sqrt(9 / 7 * 81 / 35))]
    ]
    assert model.edges("positive") == [("good", "buy")]
    assert model.edges("negative") == [("buy", "bad")]


def test_a_more_positive_prior_raises_a_word_in_the_positive_class_only():
    before, after = (SDBN(PRIORS | {"buy": prior}).fit(X, Y) for prior in (0, 0.6))

    def change(label, *pair):
        return (
            after.score_table(label).scores.loc[pair] / before.score_table(label).scores.loc[pair]
        )

    assert change("positive", "good", "buy") == pytest.approx(np.sqrt(1.6))
    assert change("negative", "bad", "buy") == pytest.approx(np.sqrt(0.4))


def test_a_pair_that_a_prior_takes_under_the_threshold_is_no_edge():
    model = SDBN({"good": -0.95}).fit(X, Y)
    assert model.score_table("positive").scores.loc["good", "buy"] == 0
    assert model.edges("positive") == []


@pytest.mark.parametrize("score", SCORES)
def test_every_edge_passes_its_class_table(score):
    table, y, priors = random_table(0)
    model = SDBN(priors, criterion=score).fit(sparse.csr_array(table), y)
    for label in model.classes_:
        scores, edges = model.score_table(label), model.edges(label)
        assert edges
        assert all(scores.scores.loc[edge] > scores.threshold for edge in edges)
    assert model.edges(0) != model.edges(2)


def test_with_the_class_as_only_parent_it_is_naive_bayes():
    table, y, priors = random_table(1)
    ours, plain = SDBN(priors, max_parents=1).fit(table, y), K2Network(1).fit(table, y)
    np.testing.assert_allclose(ours.predict_proba(table), plain.predict_proba(table))


def test_a_word_in_most_rows_still_counts_as_present():
    common = X.assign(buy=[1, 1, 1, 1, 1, 1, 1, 0])
    words = SDBN().fit(common, Y).score_table("positive").words
    assert words.loc["buy", "probability"] == pytest.approx(4.5 / 5)


def test_priors_match_in_any_case_and_missing_ones_are_neutral():
    priors = pd.Series({"GOOD": 0.5, "bád": np.nan, "absent": 1})
    assert SDBN(priors).fit(X, Y).priors_.tolist() == [0.5, 0, 0]


def test_the_classes_say_which_is_positive():
    assert guess_class_signs(["Negativo", "neutro", "POS"]) == {
        "Negativo": -1,
        "neutro": 0,
        "POS": 1,
    }
    assert guess_class_signs(["1", "2", "5"]) == {"1": -1, "2": -0.5, "5": 1}
    assert guess_class_signs([False, True]) == {False: -1, True: 1}
    y = ["pro"] * 4 + ["con"] * 4
    with pytest.raises(BnlabError, match="class_signs"):
        SDBN(PRIORS).fit(X, y)
    named = SDBN(PRIORS, class_signs={"pro": 1, "con": -1}).fit(X, y).score_table("pro")
    assert named.scores.equals(SDBN(PRIORS).fit(X, Y).score_table("positive").scores)


@pytest.mark.parametrize("priors", [{"good": 3}, {"good": "positive"}, [0.5], "good"])
def test_priors_that_are_not_numbers_in_range_are_refused(priors):
    with pytest.raises(BnlabError, match="from -1 to 1"):
        SDBN(priors).fit(X, Y)


def test_priors_by_word_need_named_columns():
    with pytest.raises(BnlabError, match="feature_names"):
        SDBN(PRIORS).fit(X.to_numpy(), Y)
