import itertools

import numpy as np
import pytest

from bnlab.text.extracts import ASSOCIATION, Subjectivity, minimum_cut, subjective_extracts
from bnlab.text.lexicon import load_lexicon
from bnlab.text.splitting import split_texts

BY_LEXICON = Subjectivity.from_lexicon(load_lexicon({"positive": ["good"], "negative": ["bad"]}))


def extracts(*texts):
    tokens = subjective_extracts(split_texts(texts), BY_LEXICON)
    return [" ".join(tokens.post(row)) for row in range(len(tokens))]


def cost(subjective, probabilities, text_of):
    parted = sum(
        price * ((subjective[gap:] != subjective[:-gap]) & (text_of[gap:] == text_of[:-gap])).sum()
        for gap, price in enumerate(ASSOCIATION, 1)
    )
    return np.where(subjective, 1 - probabilities, probabilities).sum() + parted


@pytest.mark.parametrize("seed", range(5))
def test_no_labelling_costs_less_than_the_cut(seed):
    probabilities = np.random.default_rng(seed).uniform(0.25, 0.75, 8)
    text_of = np.array([0] * 5 + [1] * 3)
    labellings = np.array(list(itertools.product([False, True], repeat=8)))
    least = min(cost(labelling, probabilities, text_of) for labelling in labellings)
    found = cost(minimum_cut(probabilities, text_of), probabilities, text_of)
    assert found == pytest.approx(least, abs=0.005)


def test_objective_sentences_go():
    assert extracts("It came today. It is good!! So bad", "Good. A box.") == [
        "It is good ! ! So bad",
        "Good .",
    ]


def test_a_plain_sentence_among_opinions_stays():
    assert extracts("Good. Good. A box. Bad. Bad.") == ["Good . Good . A box . Bad . Bad ."]


def test_a_text_with_no_opinion_stays_whole():
    assert extracts("", "A box. A lid.", "") == ["", "A box . A lid .", ""]


def test_the_examples_of_pang_and_lee_tell_opinion_from_plot(shared):
    model = Subjectivity.from_pang_lee(shared / "data" / "amazon" / "subjectivity.zip")
    sentences = split_texts(["A dull, clumsy movie.", "She returns home to find her father."])
    opinion, plot = model.probabilities(sentences)
    assert opinion > 0.9 > 0.1 > plot
