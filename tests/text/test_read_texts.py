import json

import pandas as pd
import pytest
import rdata

from bnlab import BnlabError, load_texts, read_texts
from bnlab.text import read

ID = "1517182839283986435"
POSTS = pd.DataFrame(
    {
        "text": ['Sí, "gracias"; año | 2\nfin 🎉', "NA", "123"],
        "author": ["ana", "luis", "ana"],
        "time": ["2021-08-14T22:30:00Z", "2021-08-15T01:00:00Z", "2021-08-16T09:00:00Z"],
        "id": [ID, "2", "3"],
    }
)
WRITERS = {
    "a.csv": lambda path: POSTS.to_csv(path, index=False, encoding="utf-8"),
    "windows.csv": lambda path: POSTS.to_csv(
        path, sep=";", encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "excel.txt": lambda path: POSTS.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "a.xlsx": lambda path: POSTS.to_excel(path, index=False),
    "a.parquet": lambda path: POSTS.astype(
        {"id": "int64", "time": "datetime64[us, UTC]"}
    ).to_parquet(path),
    "a.dta": lambda path: POSTS.to_stata(path, version=118),
    "a.rds": lambda path: rdata.write_rds(path, POSTS.astype("string[python]")),
    "records.json": lambda path: POSTS.astype({"id": "int64"}).to_json(
        path, orient="records", indent=1
    ),
    "columns.json": lambda path: POSTS.to_json(path),
    "index.json": lambda path: POSTS.to_json(path, orient="index"),
    "lists.json": lambda path: write(path, POSTS.to_dict("list")),
    "wrapped.json": lambda path: write(path, {"count": 3, "posts": POSTS.to_dict("records")}),
    "a.jsonl": lambda path: POSTS.to_json(path, orient="records", lines=True),
}


def write(path, *values):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (value if isinstance(value, str) else json.dumps(value) for value in values)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_posts(tmp_path, name):
    WRITERS[name](tmp_path / name)
    expected = POSTS.astype({"time": "datetime64[us, UTC]"})
    assert read_texts(tmp_path / name).to_dict("list") == expected.to_dict("list")


@pytest.mark.parametrize(
    "headings",
    [
        ["Texto", "Nombre de usuario", "Fecha de publicación", "ID"],
        ["full_text", "user.screen_name", "created_at", "id_str"],
        ["TWEET", "Screen Name", "Date", "status_id"],
        ["rawContent", "username", "timestamp", "tweet id"],
    ],
)
def test_the_usual_headings(headings):
    assert read_texts(POSTS.set_axis(headings, axis="columns")).equals(read_texts(POSTS))


def test_other_headings_are_named():
    odd = POSTS.set_axis(list("abcd"), axis="columns")
    with pytest.raises(BnlabError, match=r"'a', 'b', 'c', 'd'.*texts\.text"):
        read_texts(odd)
    with pytest.raises(BnlabError, match=r"texts\.author names the column 'e'"):
        read_texts(odd, text="a", author="e")
    assert read_texts(odd, text="A", author="b", time="c", id="d").equals(read_texts(POSTS))


def test_groups_and_labels_are_read_only_when_named_and_in_one_spelling():
    table = POSTS.assign(label=["Positive", "positive ", "Positive"], author=["Ana", "@ana", "Ana"])
    assert "label" not in read_texts(table)
    posts = read_texts(table, label="label", group="author")
    assert (set(posts["label"]), set(posts["group"])) == ({"Positive"}, {"Ana"})


def test_columns_that_belong_together():
    table = pd.DataFrame(
        {
            "text": ["cut…", "short"],
            "full_text": ["the whole", ""],
            "nombre": "Ana",
            "apellido": ["Soto", "Paz"],
            "fecha": "14/08/2021",
            "hora": ["18:30", None],
        }
    )
    posts = read_texts(table, time_zone="America/Santiago")
    assert posts["text"].tolist() == ["the whole", "short"]
    assert posts["author"].tolist() == ["Ana Soto", "Ana Paz"]
    assert posts["time"].dt.strftime("%d %H:%M%z").tolist() == ["14 18:30-0400", "14 00:00-0400"]


def test_entities_are_decoded_once_and_addresses_left_alone():
    texts = ["a &amp; b &lt;3 &#241;", "&amp;lt;", "x.org/?a=1&copy=2 R&D"]
    assert read_texts(pd.DataFrame({"text": texts}))["text"].tolist() == [
        "a & b <3 ñ",
        "&lt;",
        texts[2],
    ]


def test_no_row_is_dropped_and_gaps_are_said():
    texts = load_texts(POSTS.assign(text=["a", None, "b"], time=["2021-08-14", "soon", None]))
    assert texts.posts["text"].tolist() == ["a", "", "b"]
    assert "The text is empty in 1 row." in texts.reading
    assert "Kept 2 texts with no readable date: 'soon'" in " ".join(texts.reading)


def test_ids_that_a_spreadsheet_rounded():
    assert read_texts(POSTS.assign(id=["1,51718E+18", "2", "3"]))["id"].dropna().tolist() == [
        "2",
        "3",
    ]
    with pytest.raises(BnlabError, match="lost its last digits"):
        read_texts(POSTS.assign(author=float(ID)))


def test_a_post_of_a_megabyte(tmp_path):
    text = "año, " * 200_000 + "fin"
    POSTS.assign(text=[text, "b", "c"]).to_csv(tmp_path / "a.csv", index=False, encoding="utf-8")
    assert read_texts(tmp_path / "a.csv")["text"].tolist() == [text, "b", "c"]


USER = {"id": "7", "username": "ana"}
ORIGINAL = {"id": "1", "text": "the whole text"}
RETWEET = {
    "id": ID,
    "author_id": "7",
    "text": "RT @luis: the wh…",
    "referenced_tweets": [{"type": "retweeted", "id": "1"}],
}
LONG = {"id": "2", "author_id": "7", "text": "lo…", "note_tweet": {"text": "long"}}


def twarc_paged(folder):
    pages = [
        {"data": [tweet], "includes": {"users": [USER], "tweets": [ORIGINAL]}}
        for tweet in (RETWEET, LONG)
    ]
    return write(folder / "a.jsonl", *pages, {"meta": {"result_count": 0}})


def twarc_flat(folder):
    retweet = RETWEET | {"referenced_tweets": [{"type": "retweeted"} | ORIGINAL]}
    return write(folder / "a.jsonl", retweet | {"author": USER}, LONG | {"author": USER})


def academictwitter(folder):
    write(folder / "users_9.json", {"users": [USER], "tweets": [ORIGINAL]})
    return write(folder / "data_9.json", [RETWEET, LONG]).parent


def first_api(folder):
    user = {"user": {"screen_name": "ana", "id": 7}}
    retweet = {"id_str": ID, "id": float(ID), "text": RETWEET["text"], "retweeted_status": ORIGINAL}
    long = {"id_str": "2", "text": "lo…", "extended_tweet": {"full_text": "long"}}
    return write(folder / "a.json", retweet | user, long | user)


def archive(folder):
    tweets = [
        {"id_str": ID, "full_text": "RT @luis: the whole text"},
        {"id_str": "2", "full_text": "long"},
    ]
    write(folder / "data/account.js", "window.YTD.account.part0 = ", [{"account": USER}])
    write(
        folder / "data/tweets.js", "window.YTD.tweets.part0 = ", [{"tweet": one} for one in tweets]
    )
    write(folder / "data/direct-messages.js", "window.YTD.dm.part0 = ", [{"text": "private"}])
    write(folder / "assets/licence.txt", "Not a post")
    return folder


@pytest.mark.parametrize("export", [twarc_paged, twarc_flat, academictwitter, first_api, archive])
def test_twitter_exports(tmp_path, export):
    assert read_texts(export(tmp_path)).to_dict("list") == {
        "text": ["RT @luis: the whole text", "long"],
        "author": ["ana", "ana"],
        "id": [ID, "2"],
        "retweet": [True, False],
    }


def test_half_an_emoji_in_json(tmp_path):
    assert read_texts(write(tmp_path / "a.json", {"text": "cut \ud83d"}))["text"][0] == "cut ?"


def test_a_folder_of_documents(tmp_path):
    write(tmp_path / "left/Ana Soto.txt", "Discurso, de Ana", "Dos")
    write(tmp_path / "right/Luis.TXT", "Tres")
    for other in (".DS_Store", "README.md", "scan.pdf"):
        write(tmp_path / other, "x")
    texts = load_texts(tmp_path, group="folder")
    assert texts.posts.to_dict("list") == {
        "text": ["Discurso, de Ana\nDos", "Tres"],
        "author": ["Ana Soto", "Luis"],
        "group": ["left", "right"],
    }
    assert "Skipped 2 files of another kind: 'README.md', 'scan.pdf'." in texts.reading


def test_a_table_for_each_author(tmp_path):
    files = [write(tmp_path / f"{name}.csv", "text", "hola") for name in ("ana", "luis")]
    assert "author" not in read_texts(files)
    assert read_texts(files, author="file")["author"].tolist() == ["ana", "luis"]


def test_plain_text_alone_is_a_post_a_line(tmp_path):
    assert read_texts(write(tmp_path / "a.txt", "uno, dos", "", '"tres'))["text"].tolist() == [
        "uno, dos",
        '"tres',
    ]


def test_reviews_in_the_forms_of_the_amazon_data(tmp_path):
    review = "<review>\n<title>\nA & B\n</title>\n<review_text>\n{}\n</review_text>\n</review>"
    write(tmp_path / "books/negative.review", review.format("dull"), review.format("a < b"))
    write(tmp_path / "food/train.tsv", "so stale\t-1", "fresh\t1")
    write(tmp_path / "video/test.tsv", '1\t" great', "0\tbad")
    assert read_texts(tmp_path, group="folder", label="label").to_numpy().tolist() == [
        ["dull", "books", "negative"],
        ["a < b", "books", "negative"],
        ["so stale", "food", "-1"],
        ["fresh", "food", "1"],
        ['" great', "video", "1"],
        ["bad", "video", "0"],
    ]


def test_nothing_to_read_or_too_much(tmp_path, monkeypatch):
    with pytest.raises(BnlabError, match="has no file of texts"):
        read_texts(tmp_path)
    with pytest.raises(BnlabError, match="no texts"):
        read_texts(write(tmp_path / "a.csv", "text,author"))
    with pytest.raises(BnlabError, match="Every text is empty"):
        read_texts(POSTS.assign(text=""))
    monkeypatch.setattr(read, "MAX_POSTS", 2)
    with pytest.raises(BnlabError, match="the limit"):
        read_texts(POSTS)


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("formats/academictwitteR", 134, "author time id"),
        ("formats/academictwitteR/data_1399524961891532805.json", 134, "author time id"),
        ("formats/archive/tweet.js", 109, "time id"),
        ("formats/twarc2/flat.jsonl", 100, "author time id"),
        ("senate-117/tweets/SenatorHick.csv", None, "author time id"),
        ("convention-2021/programmes", 97, "author"),
        ("umsab-spanish/val_text.txt", 324, ""),
        ("amazon", 14_792, ""),
    ],
)
def test_real_files_read_with_no_options(shared, name, rows, columns):
    path = shared / "data" / name
    posts = read_texts(path)
    assert len(posts) == (rows or len(pd.read_csv(path, sep="|", encoding="utf-8")))
    assert set(posts) - {"retweet"} == {"text", *columns.split()}
    assert posts.notna().all(axis=None)


def test_real_twarc_pages_equal_their_flat_form(shared):
    flat, paged = (
        read_texts(shared / f"data/formats/twarc2/{name}.jsonl") for name in ("flat", "noflat")
    )
    assert flat.equals(paged)
    assert flat["id"][0] == "1380242611781386245"
