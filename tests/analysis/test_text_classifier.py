import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from bnlab import BnlabError, TextClassifier, read_texts
from bnlab.analysis.sdbn_trials import svm_pipeline
from bnlab.analysis.splits import random_splits
from bnlab.study.simulation.reviews import simulate_reviews
from bnlab.text.lexicon import load_lexicon
from bnlab.text.terms import find_terms


@pytest.fixture(scope="module")
def reviews():
    return simulate_reviews(1).drop_duplicates("text").sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def model(reviews):
    return TextClassifier().fit(reviews["text"][:1500], reviews["label"][:1500])


def test_the_terms_of_a_text():
    lexicon = load_lexicon({"positive": ["good"], "negative": ["horrible"]})
    terms = find_terms(["", "Not GOOD. Horrible horrible"], "en", lexicon)
    empty, counts = terms.matrix().toarray()
    assert not empty.any()
    assert dict(zip(terms.names[counts > 0], counts[counts > 0], strict=True)) == {
        **dict.fromkeys(["not", "good (negated)", ".", "horrible", "horri…"], 1),
        **dict.fromkeys(["(start) not", "not good", "good .", ". horrible"], 1),
        "horrible horrible": 1,
        "(positive word) (negated)": 1,
        "(negative word)": 2,
    }


def test_negation_reverses_an_opinion_and_the_lexicon_covers_unseen_words(model):
    texts = ["It is great.", "It is not great.", "It is delightful.", "It is dreadful."]
    assert model.predict(texts).tolist() == ["positive", "negative", "positive", "negative"]


def test_probabilities_are_calibrated_on_new_texts(model, reviews):
    probabilities = model.predict_proba(reviews["text"][1500:])
    right = model.classes_[probabilities.argmax(axis=1)] == reviews["label"][1500:]
    confidence = probabilities.max(axis=1)
    assert right.mean() > 0.78
    for rows in (confidence < 0.8, confidence >= 0.8):
        assert confidence[rows].mean() == pytest.approx(right[rows].mean(), abs=0.04)


def test_repeated_texts_with_random_labels_give_no_confidence(reviews):
    labels = np.random.default_rng(0).integers(2, size=300)
    noise = TextClassifier().fit(list(reviews["text"][:300]) * 3, np.tile(labels, 3))
    assert noise.predict_proba(reviews["text"][300:600]).max(axis=1).mean() < 0.58


def test_a_prediction_does_not_depend_on_the_other_texts(model, reviews):
    texts = list(reviews["text"][-20:])
    alone = np.vstack([model.predict_proba([text]) for text in texts])
    np.testing.assert_allclose(model.predict_proba(texts), alone)


def test_three_classes_that_are_not_sentiments(reviews):
    topics = TextClassifier().fit(reviews["text"][:300], reviews["group"][:300])
    assert topics.score(reviews["text"][300:600], reviews["group"][300:600]) > 0.95


@pytest.mark.parametrize("text", ["Not great, but great great value!", "great", "", "zzz ´ ¨"])
def test_an_explanation_adds_up_to_the_log_odds(model, text):
    explanation = model.explain(text)
    logs = pd.Series(model.predict_log_proba([text])[0], model.classes_)
    log_odds = logs[explanation.predicted] - logs[explanation.against]
    parts = explanation.contributions.groupby("kind")["log_odds"].sum()
    assert explanation.predicted == model.predict([text])[0]
    assert parts.sum() == pytest.approx(log_odds)
    assert explanation.words["log_odds"].sum() == pytest.approx(log_odds - parts["prior"])
    assert f"Predicted {explanation.predicted}" in explanation._repr_html_()


def test_an_explanation_shows_both_sides_and_keeps_markup_as_text():
    texts = ["good fine", "good www.a.com", "bad poor", "bad awful"]
    model = TextClassifier().fit(texts, ["<b>up", "<b>up", "down", "down"])
    explanation = model.explain("good fine bad <script>alert(1)</script>")
    pushes = explanation.words.set_index("word")["log_odds"]
    assert pushes["good"] > 0 > pushes["bad"]
    assert "<b>" not in explanation._repr_html_()
    assert "<script" not in explanation._repr_html_()
    assert "&lt;b&gt;up" in explanation._repr_html_()


def test_two_texts_in_a_language_with_no_resources():
    model = TextClassifier("pt").fit(["muito bom ´ \u0301 \u0301", "péssimo"], [1, 0])
    assert model.predict(["BOM", "pessimo"]).tolist() == [1, 0]
    assert model.predict_proba([None, ""]).sum(axis=1) == pytest.approx(1)
    assert model.predict([]).shape == (0,)


def test_it_works_with_scikit_learn(model, reviews):
    texts, labels = reviews["text"][:200], reviews["label"][:200]
    search = GridSearchCV(clone(model), {"penalty": [0.1, 1]}, cv=2).fit(texts, labels)
    assert search.best_score_ > 0.65
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_proba(texts), model.predict_proba(texts))
    with pytest.raises(NotFittedError):
        clone(model).predict(texts)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["a", "b"], [1, 1], "two classes"),
        ([], [], "two classes"),
        (["a"], [0, 1], "1 rows but y has 2"),
        (["", None], [0, 1], "empty"),
        ("ab", [0, 1], "list or a column of texts"),
        (np.eye(2), [0, 1], "list or a column of texts"),
    ],
)
def test_bad_input_is_named(texts, labels, message):
    with pytest.raises(BnlabError, match=message):
        TextClassifier().fit(texts, labels)


def lead_over_the_svm(texts, labels, language):
    ((train, test),) = random_splits(len(texts), 1, 0.4, seed=0)
    ours, svm = (
        model.fit(texts[train], labels[train]).score(texts[test], labels[test])
        for model in (TextClassifier(language), svm_pipeline())
    )
    return ours - svm


def test_it_beats_the_svm_on_real_reviews(shared):
    posts = read_texts(shared / "data" / "amazon" / "electronics", label="label")
    posts = posts.drop_duplicates("text")
    assert lead_over_the_svm(posts["text"].to_numpy(), posts["label"].to_numpy(), "en") > 0.005


def test_it_is_no_worse_than_the_svm_on_real_tweets(shared):
    texts, labels = (
        (shared / "data" / "umsab-spanish" / f"train_{part}.txt").read_text("utf-8").split("\n")
        for part in ("text", "labels")
    )
    assert lead_over_the_svm(np.array(texts), np.array(labels), "es") >= 0


def test_true_and_false_are_classes_like_any_other():
    model = TextClassifier().fit(["good", "fine", "bad", "poor"], [True, True, False, False])
    assert repr(model.explain("bad")).startswith("Predicted False")
