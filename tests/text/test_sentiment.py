import zipfile

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from bnlab import BnlabError, clean_posts, label_sentiment, load_lexicon
from bnlab.common.bundled import DATA
from bnlab.text.languages import bundled_list
from bnlab.text.sentiment import opinion_words, score_corpus
from bnlab.text.word_lists import read_stop_words

LEXICON = {"bueno": 1, "éxito": 1, "malo": -1, "daño": -1}


def labels(texts, language="es", lexicon=LEXICON, **rule):
    return label_sentiment(texts, language, lexicon, **rule).tolist()


def test_the_score_is_equation_6():
    corpus = clean_posts(["bueno EXITO malo", "daño daño", "mesa dano", "#bueno @malo sol"], "es")
    scores = score_corpus(corpus, load_lexicon(LEXICON))
    assert scores["score"].tolist() == [1 / 5, -2 / 4, 0, 0]
    assert scores["label"].tolist() == ["positive", "negative", "neutral", "neutral"]
    words = opinion_words(corpus, load_lexicon(LEXICON))
    assert words.loc["daño"].tolist() == [-1, 1, 2]
    assert len(words) == 4


def test_equation_7_and_its_threshold():
    at, under = "bueno " * 10 + "malo " * 8, "bueno " * 5 + "malo " * 4
    texts = [at, under, "mesa", "malo " * 10 + "bueno " * 8]
    assert labels(texts) == ["positive", "neutral", "neutral", "negative"]
    assert labels(texts, neutral="negative") == ["positive"] + ["negative or neutral"] * 3
    assert labels(texts, threshold=0.05)[1] == "positive"


def test_opinion_words_are_counted_before_stop_words_and_symbols_go():
    corpus = clean_posts(["bueno sol", "sol 😡"], "es", stop_words=["bueno"])
    scores = score_corpus(corpus, load_lexicon({"bueno": 1, "😡": -1}))
    assert list(corpus.counts.words) == ["sol"]
    assert scores["label"].tolist() == ["positive", "negative"]


@pytest.mark.parametrize(
    ("texts", "language", "expected"),
    [
        (["no es muy bueno"], "es", "negative"),
        (["sin daño"], "es", "positive"),
        (["no es un día tan bueno"], "es", "positive"),
        (["no, es bueno"], "es", "positive"),
        (["no solo es bueno"], "es", "positive"),
        (["dije que no", "bueno"], "es", "positive"),
        (["it isn’t good"], "en", "negative"),
        (["it was n't bad"], "en", "positive"),
        (["not cheap but good and great"], "en", "positive"),
    ],
)
def test_negation(texts, language, expected):
    assert labels(texts, language, None, negation=True)[-1] == expected


def test_every_text_gets_a_label_under_its_own_index():
    texts = pd.Series(["RT @a: ¡Excelenteeee!", None, "👏", "pésimo", "pésimo"], [7, 3, 9, 1, 1])
    result = label_sentiment(texts, "es")
    assert result.tolist() == ["positive", "neutral", "neutral", "negative", "negative"]
    assert result.index.equals(texts.index)
    assert label_sentiment([], "en").empty


def test_another_language_needs_its_own_lexicon():
    assert labels(["Ótimo dia"], "pt", {"otimo": 1, "ruim": -1}) == ["positive"]
    with pytest.raises(BnlabError, match="Give your own"):
        labels(["Ótimo dia"], "pt", None)
    with pytest.raises(BnlabError, match="Switch negation off"):
        labels(["Ótimo dia"], "pt", negation=True)


@pytest.mark.parametrize("rule", [{"neutral": "drop"}, {"threshold": 0}])
def test_a_wrong_rule_is_refused(rule):
    with pytest.raises(BnlabError, match=next(iter(rule))):
        labels(["bueno"], **rule)


def is_the_small_lexicon(lexicon):
    return (lexicon.positive, lexicon.negative) == ({"bueno", "exito"}, {"malo", "daño"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        "word,polarity\nbueno,positive\néxito,POSITIVE\nmalo,negative\ndaño,negative\nsol,neutral\n",
        "bueno\t2\néxito\t3\nmalo\t-2\ndaño\t-1\n",
        "bueno 1\néxito 1\nmalo -1\ndaño -1\n",
        "Léxico;\r\n;\r\nPalabra;Valor\r\n Bueno ;0,5\r\néxito;1\r\n\r\nmalo;-0,5\r\ndaño;-1\r\n",
        'id,sentiment,term\n1,pos,"bueno"\n2,pos,éxito\n3,neg,malo\n4,neg,daño\n',
        "positivas,negativas\nbueno,malo\néxito,daño\n,\n",
        "word,pos,neg\nbueno,1,0\néxito,0.8,0.1\nmalo,0,1\ndaño,0.2,0.6\nsol,0,0\n",
        "bueno\t1.9\t0.5\t[1, 2]\néxito\t2\t0.5\t[2, 2]\nmalo\t-2\t1\t[-1]\ndaño\t-1\t1\t[-1]\n",
        "bueno\tpositive\t1\nbueno\tnegative\t0\néxito\tjoy\t1\néxito\tpositive\t1\n"
        "malo\tnegative\t1\nmalo\tpositive\t0\ndaño\tnegative\t1\n",
    ],
)
def test_the_shapes_of_a_lexicon_file(tmp_path, content, encoding):
    path = tmp_path / "léxico.csv"
    path.write_bytes(content.encode(encoding))
    assert is_the_small_lexicon(load_lexicon(path))


def test_two_lists_in_files_a_folder_or_a_zip(tmp_path):
    folder = tmp_path / "lists"
    folder.mkdir()
    (folder / "positivas.txt").write_text(
        ";;;\n; a note\n;\nbueno \néxito\nraro\nde acuerdo", "utf-8"
    )
    (folder / "neg.csv").write_text("palabra\nmalo\ndaño\nraro\n", "utf-8")
    (folder / "README.txt").write_text("Two lists.", "utf-8")
    with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"inner/{file.name}")
    for source in (folder, [folder / "neg.csv", folder / "positivas.txt"], tmp_path / "lists.zip"):
        assert is_the_small_lexicon(load_lexicon(source))
    assert load_lexicon(folder).left_out == {"raro", "de acuerdo"}


def test_lexicons_from_python_and_excel(tmp_path):
    frame = pd.DataFrame(LEXICON.items(), columns=["word", "score"])
    frame.to_excel(tmp_path / "lexicon.xlsx", index=False)
    sides = {"positive": ["bueno", "éxito"], "negative": {"malo", "daño"}}
    for source in (frame, pd.Series(LEXICON), sides, tmp_path / "lexicon.xlsx"):
        assert is_the_small_lexicon(load_lexicon(source))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.txt", "bueno\nmalo\n", "no column of words beside a polarity"),
        ("words.txt", "", "no column of words"),
        ("positive.txt", "bueno\n", "no negative word"),
        ("words.csv", "bueno,5\nmalo,1\n", "both positive and negative"),
        ("words.csv", "bueno,pos\nmalo,neg\nsol,maybe\n", "'maybe'"),
        ("words.zip", "bueno", "words.zip cannot be read"),
    ],
)
def test_an_unclear_lexicon_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(BnlabError, match=message):
        load_lexicon(tmp_path / name)


@pytest.mark.parametrize("language", ["es", "en"])
def test_the_bundled_lists_do_not_contradict_each_other(language):
    lexicon = load_lexicon(None, language)
    assert min(len(lexicon.positive), len(lexicon.negative)) > 1500
    assert not lexicon.left_out
    others = bundled_list("stop_words", language) | bundled_list("negations", language)
    assert not others & (lexicon.positive | lexicon.negative)


def test_the_published_lexicons_read_as_they_are(shared):
    isol = load_lexicon(shared / "data" / "lexicons" / "isol")
    assert (len(isol.positive), len(isol.negative), len(isol.left_out)) == (2507, 5622, 2)
    hu_liu = load_lexicon(shared / "data" / "lexicons" / "opinion_lexicon.zip", "en")
    assert [hu_liu.polarity(word) for word in ("Good", "naive", "the", ";")] == [1, -1, 0, 0]


def test_the_bundled_spanish_lexicon_is_as_good_as_isol(shared):
    def lines(kind):
        files = sorted((shared / "data" / "umsab-spanish").glob(f"*_{kind}.txt"))
        return [line for file in files for line in file.read_text("utf-8").rstrip("\n").split("\n")]

    def f1(lexicon):
        predicted = label_sentiment(lines("text"), "es", lexicon).cat.codes
        return f1_score(list(map(int, lines("labels"))), predicted, average="macro")

    assert f1(None) >= max(0.51, f1(shared / "data" / "lexicons" / "isol"))


def test_a_copy_of_the_bundled_lists_reads_as_a_users_own():
    own, bundled = load_lexicon(DATA / "lexicons" / "es"), load_lexicon(None, "es")
    assert (own.positive, own.negative) == (bundled.positive, bundled.negative)
    assert read_stop_words(DATA / "stop_words" / "es.txt") == bundled_list("stop_words", "es")
