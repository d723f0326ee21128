import pytest

import bnlab
from bnlab.study.study_file import built_in_studies, read_settings

VOTES = '[votes]\nfile = "votes.csv"\n'


def settings_of(tmp_path, text, encoding="utf-8"):
    (tmp_path / "study.toml").write_bytes(text.encode(encoding))
    return read_settings(tmp_path / "study.toml")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('titel = "x"\n' + VOTES, r"titel is not a setting. Did you mean title\? Allowed.*seed"),
        (VOTES + "abstension = 1", r"votes.abstension is not.*Did you mean abstentions"),
        (VOTES + "[cleaning]\nspeling = false", r"cleaning.speling is not.*spelling"),
        (VOTES + 'abstentions = "yes"', r"votes.abstentions cannot be 'yes'.*'missing' or 'nay'"),
        (VOTES + "[blocs]\nk = 0", r"blocs.k cannot be 0.*greater than 0"),
        (VOTES + "[evolution]\nmu = 20", r"\[evolution\] comma selection needs mu < lam"),
        ("blocs = 3\n" + VOTES, r"blocs must be a section"),
        ("format = 2\n" + VOTES, r"format cannot be 2"),
        ("[votes]", r"votes.file is required"),
        ('title = "x"', r"needs a \[votes\] section"),
        ('[texts]\nfile = "x"\nlanguage = "es"\ntime_zone = "Chile"', r"texts.time_zone.*IANA"),
        ('based_on = "nothing"', r"based_on must be one of.*demo"),
        ('[votes]\nfile = "C:\\Users\\votes.csv"', r"not valid TOML.*line 2.*backslashes"),
    ],
)
def test_a_mistake_is_named_with_what_is_allowed(tmp_path, text, expected):
    with pytest.raises(bnlab.BnlabError, match=expected):
        settings_of(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_however_notepad_saved_it(tmp_path, encoding):
    title = "La Convención de Ñuñoa y su votación"
    text = f'title = "{title}"\n{VOTES}'.replace("\n", "\r\n")
    assert settings_of(tmp_path, text, encoding).title == title


def test_every_built_in_study_is_valid_and_only_the_demos_are_simulated():
    simulated = [name for name in built_in_studies() if bnlab.open_study(name).settings.simulated]
    assert sorted(simulated) == ["demo", "demo-reviews"]


def test_other_texts_keep_a_study_s_links_but_not_its_split_into_sentences(tmp_path):
    settings = settings_of(tmp_path, 'based_on = "chile-convention-2021"\ntexts.file = "t.csv"')
    assert (settings.texts.file, settings.texts.unit) == (("t.csv",), "post")
    assert settings.texts.links == "bundled:links/convention-2021.csv"
    assert settings.blocs.k == 3


def test_an_unknown_study_lists_the_built_in_ones():
    with pytest.raises(bnlab.BnlabError, match="chile-deputies-2018"):
        bnlab.open_study("chile")
