import dataclasses
import pickle
import random

import numpy as np
import pandas as pd
import pytest

import bnlab
from bnlab import BnlabError, Cleaning, clean_posts, tokenize
from bnlab.text import splitting
from bnlab.text.languages import guess_language

POSTS = [
    "La educación pública en Chile avanza https://t.co/a1 #Educación @ministra",
    "RT @vecina: el agua es un derecho",
    "LA EDUCACION  publica en Chile avanza https://t.co/b2 #educacion @ministra",
    "We are meeting with teachers and families about the new school year",
    "¡Holaaaa! Llegaron 1.200 firmas al govierno 👏",
    "https://t.co/c3",
    None,
]


def words(text, language="es", **switches):
    return tokenize([text], language, Cleaning(**switches))[0]


def test_the_table_counts_what_each_step_changed():
    corpus = clean_posts(POSTS, "es")
    assert corpus.kept.tolist() == [True, False, False, False, True, False, False]
    assert [corpus.cleaned(row) for row in range(2)] == [
        ["educación", "pública", "Chile", "avanza"],
        ["Hola", "Llegaron", "firmas", "gobierno"],
    ]
    assert dict(zip(corpus.steps.index, corpus.steps.to_numpy().tolist(), strict=True)) == {
        "as read": [0, 0, 7, 48],
        "retweets": [1, 8, 6, 40],
        "links": [3, 3, 6, 37],
        "repeats": [1, 8, 5, 29],
        "hashtags": [1, 1, 5, 28],
        "mentions": [1, 1, 5, 27],
        "numbers": [1, 1, 5, 26],
        "other languages": [1, 12, 4, 14],
        "repeated letters": [1, 1, 4, 14],
        "spelling": [1, 1, 4, 14],
        "punctuation and symbols": [1, 3, 4, 11],
        "stop words": [2, 3, 4, 8],
        "empty after cleaning": [2, 0, 2, 8],
    }


@pytest.mark.parametrize(
    ("step", "survivor"),
    [
        ("retweets", "agua"),
        ("links", "https://t.co/a1"),
        ("hashtags", "#Educación"),
        ("mentions", "@ministra"),
        ("numbers", "1.200"),
        ("other_languages", "teachers"),
        ("repeated_letters", "Holaaaa"),
        ("spelling", "govierno"),
        ("punctuation", "👏"),
        ("stop_words", "en"),
    ],
)
def test_each_step_can_be_switched_off(step, survivor):
    assert survivor not in clean_posts(POSTS, "es").counts.words
    assert survivor in clean_posts(POSTS, "es", Cleaning(**{step: False})).counts.words


def test_repeats_and_flagged_retweets():
    assert clean_posts(POSTS, "es", Cleaning(repeats=False)).kept[2]
    flags = pd.Series([True, None, False], dtype="boolean")
    assert clean_posts(["agua", "luz", "pan"], "es", retweets=flags).kept.tolist() == [0, 1, 1]


def test_words_match_whatever_their_case_and_accents_but_not_their_tilde():
    texts = ["Chile año educación", "CHILE ano Educacion", "Chile AN\u0303O educacio\u0301n año"]
    assert tokenize(texts, "es") == [
        ["Chile", "año", "educación"],
        ["Chile", "ano", "educación"],
        ["Chile", "año", "educación", "año"],
    ]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("ver www.xyz.com, emol.com/a?b=1 (http://x.cl) ana@uc.cl", "es", "ver"),
        ("termina.Empieza hoy,mañana/luego", "es", "termina Empieza hoy mañana luego"),
        ("niñ@s EE.UU. O'Higgins Nº 5 10hrs 3,5%", "es", "niños EEUU O'Higgins"),
        ("gracias@ana#fin 👩‍👩‍👧 🇨🇱❤️ paz&amp;amor", "es", "gracias paz amor"),
        (
            "no bueno mal estado trabajo acuerdo nueva",
            "es",
            "no bueno mal estado trabajo acuerdo nueva",
        ),
        ("𝐂𝐡𝐢𝐥𝐞 ﬁrma consti\xadtución", "es", "Chile firma constitución"),
        ("It’s the nation’s 20th, we don’t stop: not good", "en", "nation don't stop not good"),
        ("goooood sooo cooool XVIII AAAS", "en", "good cool XVIII AAAS"),
        (r"agua\xa0luz \u200bsol\templeos <U+0001F600>", "es", "agua luz sol empleos"),
        ("jajajaja irrregular GOLAZOOOO", "es", "jaja irregular GOLAZO"),
        ("organziaciones escacez parlmento", "es", "organizaciones escasez parlamento"),
        ("recieve univeristy imortant", "en", "receive university important"),
    ],
)
def test_examples(text, language, expected):
    assert words(text, language) == expected.split()


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Boric boric piñera Loncon Kast Govierno", "es"),
        ("cachai pololo weon fome tocai porotada", "es"),
        ("azuzar dinamiza ofician fiscalizaremos constamos paltos", "es"),
        ("recant shirks massing regrading cavil instillations represión", "en"),
    ],
)
def test_names_slang_and_rare_words_are_not_corrected(text, language):
    assert [word.lower() for word in words(text, language)] == text.lower().split()


def test_a_word_that_the_corpus_means_is_not_corrected():
    assert tokenize(["govierno"] * 4, "es")[0] == ["govierno"]
    assert tokenize(["govierno"] * 4 + ["gobierno"] * 400, "es")[0] == ["gobierno"]
    assert tokenize(["govierno", "#govierno"], "es")[0] == ["govierno"]
    kept = clean_posts(["govierno de todos"], "es", keep_words=["govierno", "TODOS"])
    assert kept.cleaned(0) == ["govierno", "todos"]


def test_only_posts_surely_in_another_language_go():
    texts = [
        "Thank you",
        "Hoy con John Smith en Washington State University",
        "wena cabros, terrible bacán la pega, cachai",
        "Hoje nós votamos uma lei muito importante para os trabalhadores do nosso país",
        "Nous avons voté une loi très importante pour les travailleurs",
        "Сегодня мы приняли очень важный закон для всех",
    ]
    assert clean_posts(texts, "es").kept.tolist() == [1, 1, 1, 0, 0, 0]


def test_guess_language():
    assert guess_language([POSTS[0], POSTS[4], POSTS[1], None]) == "es"
    assert guess_language([POSTS[3], "ok"]) == "en"
    with pytest.raises(BnlabError, match="no words"):
        guess_language(["123", None])


def test_missing_and_odd_texts_keep_their_place():
    texts = ["", None, np.nan, pd.NA, "👏", 12, "\x00", "agua \ud83d", "luz"]
    assert tokenize(texts, "es") == [[]] * 7 + [["agua"], ["luz"]]
    assert tokenize(pd.Series(["luz", None], dtype="category"), "es") == [["luz"], []]
    assert tokenize([], "es") == []


@pytest.mark.parametrize("unit", ["a", "ab", "a.", "A.", "@", "ja", "1,", "a-", "aaabbb", "\u0301"])
def test_a_long_post_without_spaces_is_cleaned(unit):
    assert tokenize([unit * 50_000 + " agua"], "es")[0][-1] == "agua"


def test_a_post_of_a_megabyte():
    corpus = clean_posts(["el agua es vida. " * 60_000, "luz"], "es")
    assert corpus.counts.matrix[0, corpus.counts.column("agua")] == 60_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tokenize("un texto"), "list or a column"),
        (lambda: tokenize(["a"], "Klingon"), "not a language code"),
        (lambda: tokenize(["a" * 10_000_001]), "limit is 10,000,000"),
        (lambda: tokenize(["a"], stop_words="nowhere.txt"), "no file"),
        (lambda: clean_posts(["RT @a: sol", "el"], "es"), "retweets: 1; empty after cleaning: 1"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(BnlabError, match=message):
        call()


def test_a_language_without_bundled_lists(tmp_path):
    texts = ["A educação não é uma mercadoria"]
    with pytest.warns(UserWarning, match='no stop words for the language "pt"'):
        assert "uma" in tokenize(texts, "pt")[0]
    path = tmp_path / "stop.txt"
    path.write_text("a\r\nÉ \r\n\r\numa\r\n", "utf-16")
    assert tokenize(texts, "pt", stop_words=path) == [["educação", "não", "mercadoria"]]
    assert "cannot recognise" in clean_posts(["mari mari"], "arn").notes["other languages"]


def test_chunks_and_the_order_of_posts_change_nothing(monkeypatch):
    generator = random.Random(0)
    pieces = [*" ".join(POSTS[:-1]).split(), "", "\n"]
    texts = [" ".join(generator.choices(pieces, k=generator.randrange(9))) for _ in range(300)]
    whole = tokenize(texts, "es")
    monkeypatch.setattr(splitting, "CHUNK_CHARACTERS", 700)
    assert tokenize(texts[::-1], "es")[::-1] == whole


def test_the_study_and_tokenize_agree():
    keep_all = dataclasses.replace(Cleaning(), retweets=False, repeats=False, other_languages=False)
    corpus = pickle.loads(pickle.dumps(clean_posts(POSTS, "es", keep_all)))
    assert [corpus.cleaned(row) for row in range(5)] == bnlab.tokenize(POSTS, "es")[:5]


def test_finding_words_and_their_places():
    counts = clean_posts(POSTS, "es").counts
    assert counts.words[counts.column(" EDUCACION ")] == "educación"
    assert counts.column("chil") is None
    assert counts.near_matches("chil") == ["Chile"]
    text = "#Chile ¡CHILE! Holaaaa\nal govierno de Chile's chileno"
    spans = counts.spans(text, ["Chile", "gobierno", "Hola", "absent"])
    assert [(text[start:stop], word) for start, stop, word in spans] == [
        ("CHILE", "Chile"),
        ("Holaaaa", "Hola"),
        ("govierno", "gobierno"),
        ("Chile's", "Chile"),
    ]
