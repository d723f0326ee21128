import re
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bnlab import BnlabError, cli, open_study
from bnlab.common.bundled import DATA
from bnlab.study import new
from bnlab.study.new import create_study, parse_assignments

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "your-data.md").read_text("utf-8")
SPANISH = "El proyecto de ley es muy bueno para los trabajadores y las familias del país"
PORTUGUESE = "O projeto de lei não é muito bom para os trabalhadores e as famílias do nosso país"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BNLAB_CACHE", str(tmp_path / "cache"))
    (tmp_path / "mis datos ñ").mkdir()
    monkeypatch.chdir(tmp_path / "mis datos ñ")


def chamber(*sizes):
    """Parties in a row, each of which votes as one, and one unanimous ballot."""
    party = np.repeat(range(len(sizes)), sizes)
    cuts = [0, *np.arange(30) % (len(sizes) - 1) + 1]
    votes = pd.DataFrame({f"V{n}": (party >= cut) == (n % 4 < 2) for n, cut in enumerate(cuts)})
    return votes.astype(int).set_axis([f"Miembro {n}" for n in range(len(party))])


def posts(authors, text=SPANISH):
    return pd.DataFrame({"author": authors, "text": text})


def run(command):
    return cli.main(shlex.split(command)[1:])


def written(folder="study"):
    return tomllib.loads(Path(folder, "study.toml").read_text("utf-8"))


def notebooks(folder="study"):
    return {int(path.name[:2]) for path in Path(folder).glob("*.ipynb")}


def test_a_study_is_written_that_moves_with_its_files(capsys, tmp_path):
    chamber(4, 4).to_csv("votes.csv")
    posts(["miembro 0", "MIEMBRO 7", "Miembro7"]).to_csv("posts.csv", encoding="latin-1")
    assert run("bnlab new study --votes votes.csv --texts posts.csv --right 'miembro 7'") == 0
    said = capsys.readouterr().out
    for sentence in (
        "'0' as nay",
        "is Spanish",
        "Matched 2 of 3",
        "Near: Miembro 7",
        "left (4), right (4)",
    ):
        assert sentence in said
    assert notebooks() == set(range(1, 10))
    moved = shutil.copytree(".", tmp_path / "moved")
    Path("votes.csv").unlink()
    assert open_study(moved / "study").blocs["Miembro 7"] == "right"


@pytest.mark.parametrize(
    ("sizes", "authors", "k"),
    [((20, 20, 20), 60, 3), ((20, 20, 20), 59, 2), ((20, 20, 20), 0, 3), ((25, 25), 0, 2)],
)
def test_three_blocs_only_if_each_has_enough_people(sizes, authors, k):
    votes = chamber(*sizes)
    create_study("study", votes=votes, texts=posts(votes.index[:authors]) if authors else None)
    assert written()["blocs"] == {"k": k}


def test_votes_alone_with_a_member_who_never_votes():
    said = "\n".join(
        create_study("study", votes=chamber(3, 3).reindex([*chamber(3, 3).index, "Nadie"]))
    )
    assert "Left out 1 member with too few votes" in said
    assert "cannot tell which end is the right" in said
    assert "the study has no texts" in said
    assert notebooks() == {1, 2}
    assert len(open_study("study").blocs) == 6


def test_texts_alone_with_groups_and_labels():
    table = posts(list("abcd")).assign(partido=["PS", "RN", "PS", None], tono=list("abbb"))
    said = "\n".join(create_study("study", texts=table, group="Partido", label="tono"))
    assert "PS (2), RN (1)" in said
    assert "Left out 1 text: no group" in said
    assert "Found no column of dates" in said
    assert "Labels: a (1), b (3)" in said
    assert "the study has no votes" in said
    assert notebooks() == set(range(3, 10))


def test_a_language_with_no_bundled_resources():
    said = "\n".join(create_study("study", texts=posts(["a"], PORTUGUESE)))
    assert written()["texts"]["language"] == "pt"
    assert "labels.lexicon" in said
    assert "texts.stop_words" in said

    Path("lexicon.csv").write_text("word,polarity\nbom,1\nmau,-1\n", encoding="utf-8")
    Path("stop.txt").write_text("de\npara\n", encoding="utf-8")
    settings = parse_assignments(["labels.lexicon=lexicon.csv", "texts.stop_words=stop.txt"])
    create_study("own", texts=posts(["a"], PORTUGUESE), settings=settings)
    assert open_study("own").posts["label"].tolist() == ["positive"]


def test_the_users_text_stays_text_and_every_commented_setting_is_valid():
    name = 'Ana "la\\ \x7f Roja" # 🎉 [votes]'
    votes = chamber(2, 2).rename({"Miembro 3": name})
    settings = {
        "title": "a\nb",
        "labels": {"names": {"-1": "no", "a b": "sí"}},
        "cleaning": {"links": False},
    }
    create_study("study", votes=votes, texts=posts([name]), right=name, settings=settings)
    study = open_study("study").settings
    assert (study.nominate.right, study.title) == (name, "a\nb")
    assert study.labels.names == settings["labels"]["names"]

    file = Path("study/study.toml")
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", file.read_text("utf-8")), "utf-8")
    assert open_study("study").settings.words.keep == ("popular", "Chile")


def test_an_ambiguous_file_is_settled_with_set(capsys):
    chamber(2, 2).replace(0, 2).to_csv("votes.csv")
    assert run("bnlab new study --votes votes.csv") == 1
    assert "--set votes.yea=VALUE" in capsys.readouterr().err
    codes = "--set votes.yea=1 --set votes.nay=2 --set votes.nay=3"
    assert run(f"bnlab new study --votes votes.csv {codes}") == 0
    assert written()["votes"] == {"file": "../votes.csv", "yea": 1, "nay": [2, 3]}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "needs --votes, --texts, or both"),
        ("--votes none.csv", "There is no file"),
        ("--texts posts.csv --right Ana", "Add --votes"),
        ("--votes votes.csv --group party", "Add --texts"),
        ("--votes votes.csv --right Miembro", "Did you mean"),
        ("--votes votes.csv --texts posts.csv", "No author of the texts is a member"),
        ("--votes votes.csv --set blocs.k=5", "5 blocs need"),
        ("--votes votes.csv --set blocs.kk=2", "Did you mean k"),
        ("--votes votes.csv --set blocs", "as in --set blocs.k=2"),
        ("--based-on nothing", "chile-convention-2021"),
    ],
)
def test_an_error_is_one_message_and_leaves_nothing(capsys, options, cause):
    chamber(2, 2).to_csv("votes.csv")
    posts(["nobody"]).to_csv("posts.csv")
    assert run(f"bnlab new study {options}") == 1
    assert cause in capsys.readouterr().err
    assert not Path("study").exists()


def test_an_interruption_leaves_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(new, "study_toml", interrupt)
    with pytest.raises(KeyboardInterrupt):
        create_study("new/study", votes=chamber(2, 2))
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", ["study.toml", "01_votes_nominate.ipynb", "votes.csv"])
def test_nothing_is_overwritten(name):
    Path(name).write_text("mine", encoding="utf-8")
    with pytest.raises(BnlabError, match="never overwritten"):
        create_study(".", votes=chamber(2, 2))
    assert {path.name: path.read_text("utf-8") for path in Path().iterdir()} == {name: "mine"}


def manual(kind):
    return [block.splitlines() for block in re.findall(rf"```{kind}\n(.*?)```", MANUAL, re.S)]


def test_the_walk_through_gives_the_built_in_study(shared, monkeypatch, capsys):
    monkeypatch.setenv("BNLAB_DATA", str(shared / "data"))
    for path in (*(shared / "data/deputies-2018").iterdir(), DATA / "links/deputies-2018.csv"):
        shutil.copyfile(path, path.name)
    [start], [blocs, report, lab], _ = manual("sh")
    assert run(start) == 0
    assert set(manual("text")[0]) <= set(capsys.readouterr().out.splitlines())

    own, built_in = open_study("deputies"), open_study("chile-deputies-2018")
    assert own.blocs.equals(built_in.blocs)
    same = ["text", "author", "time", "group"]
    assert own.posts[same].equals(built_in.posts[same])

    assert run(blocs) == 0
    assert "UDI" in next(Path("blocs").glob("02*.html")).read_text("utf-8")
    # The whole report takes minutes and the lab does not end; other tests run both commands.
    for command in (report, lab):
        assert cli._parser().parse_args(shlex.split(command)[1:]).study == "deputies"


def test_the_convention_takes_tweets_by_the_papers_handles(shared, monkeypatch):
    monkeypatch.setenv("BNLAB_DATA", str(shared / "data"))
    handles = pd.read_csv(DATA / "links/convention-2021.csv", encoding="utf-8")["handle"].dropna()
    posts("@" + handles.str.upper()).to_csv("tweets.csv", encoding="utf-8")
    assert run(manual("sh")[-1][0]) == 0
    study = open_study("convention")
    assert len(study.posts) == len(handles) == study.posts["author"].nunique()
    assert study.settings.words.size == (133, 130, 172)
    assert study.settings.texts.unit == "post"
