import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from bnlab import BnlabError, NaiveBayes, Vocabulary, clean_posts
from bnlab.text.counts import WordCounts
from bnlab.text.vocabulary import information_gain


@pytest.fixture(scope="module")
def counts():
    return clean_posts(
        ["agua agua sol Chile", "agua sol", "agua mar", "agua luz luz luz"], "es"
    ).counts


def random_counts():
    generator = np.random.default_rng(0)
    matrix = generator.poisson(np.linspace(0.05, 1, 12), (200, 12))
    y = np.where(matrix[:, 2] > 0, "a", generator.choice(["b", "c"], 200))
    return WordCounts(sparse.csr_array(matrix), list("abcdefghijkl")), matrix, y


def test_the_words_in_most_posts_are_chosen(counts):
    X = Vocabulary(3).fit_transform(counts)
    assert list(X) == ["agua", "sol", "Chile"]
    assert X.sparse.to_dense().to_numpy().tolist() == [[1, 1, 1], [1, 1, 0], [1, 0, 0], [1, 0, 0]]
    assert len(Vocabulary(100).fit(counts).words_) == 5


def test_keep_words_are_always_there(counts):
    X = Vocabulary(3, keep_words=["MAR", "mar", "luna"]).fit(counts[:2]).transform(counts)
    assert X.sum().to_dict() == {"agua": 4, "mar": 1, "luna": 0}
    assert Vocabulary(1, keep_words=["luz", "chile"]).fit(counts).words_ == ["Chile", "luz"]


def test_tfidf_is_equation_5_on_the_fitted_rows(counts):
    X = Vocabulary(4, weighting="tfidf").fit(counts[[0, 1, 3]]).transform(counts[[3, 2]])
    assert list(X) == ["agua", "sol", "Chile", "luz"]
    assert X.sparse.to_dense().to_numpy().tolist() == [[0, 0, 0, 3 * np.log2(3)], [0, 0, 0, 0]]
    assert X.sparse.density == 1 / 8


def test_another_corpus_is_matched_by_word(counts):
    other = clean_posts(["CHILE viento", "árbol sol"], "es").counts
    X = Vocabulary(3).fit(counts).transform(other)
    assert X.sparse.to_dense().to_numpy().tolist() == [[0, 0, 1], [0, 1, 0]]


def test_information_gain_is_mutual_information():
    counts, matrix, y = random_counts()
    expected = np.array([mutual_info_score(y, column > 0) for column in matrix.T]) / np.log(2)
    np.testing.assert_allclose(information_gain(counts, y), expected, atol=1e-12)
    chosen = Vocabulary(5, rank="information_gain").fit(counts, y).words_
    assert chosen == list(counts.words[np.argsort(-expected)[:5]])


def test_it_works_in_a_pipeline():
    counts, _, y = random_counts()
    pipeline = make_pipeline(Vocabulary(1, rank="information_gain"), NaiveBayes())
    assert cross_val_score(pipeline, counts, y == "a", cv=3).min() == 1


@pytest.mark.parametrize(
    "settings", [{"size": 0}, {"rank": "best"}, {"weighting": "log"}, {"rank": "information_gain"}]
)
def test_wrong_settings_are_refused(counts, settings):
    with pytest.raises(BnlabError, match=f"(?i){next(iter(settings))}"):
        Vocabulary(**settings).fit(counts)
