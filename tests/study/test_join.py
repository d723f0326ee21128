import pandas as pd
import pytest

from bnlab import BnlabError
from bnlab.study.join import find_member, join_authors

MEMBERS = pd.DataFrame(
    {
        "name": ["Zúñiga, Ana", "Luis Paz Soto", "Eva Ríos", "Eva Ríos"],
        "Twitter": ["https://twitter.com/Ana_Z", "@lpaz", None, None],
    },
    index=["1", "2", "3", "4"],
)


def pairs(authors, links=None):
    return join_authors(pd.Series(authors), MEMBERS, links).pairs.to_numpy().tolist()


@pytest.mark.parametrize(
    "author",
    ["1", 1.0, "ana zuniga", " ZÚÑIGA,  ANA", "Zuniga Ana", "@ANA_Z", "x.com/ana_z/status/5?s=20"],
)
def test_an_author_is_an_id_a_name_or_a_handle_in_any_spelling(author):
    assert pairs([author]) == [[author, "1"]]


def test_a_near_match_is_listed_and_never_joined():
    authors = ["lpaz", "Luis Paz", "Luis Paz", "Luis Soto Paz", "anaz", "qqq", None]
    join = join_authors(pd.Series(authors), MEMBERS)
    assert join.pairs["author"].tolist() == ["lpaz"]
    assert join.unmatched.to_numpy().tolist() == [
        ["Luis Paz", 2, "Luis Paz Soto"],
        ["Luis Soto Paz", 1, "Luis Paz Soto"],
        ["anaz", 1, "Zúñiga, Ana"],
        ["qqq", 1, ""],
    ]
    assert join.reading[0] == "Matched 1 of 5 authors to a member."
    assert "Left out 1 text with no author." in join.reading


def test_namesakes_need_a_link():
    with pytest.raises(BnlabError, match=r"any of the members '3', '4'.*texts\.links"):
        pairs(["Eva Ríos"])
    assert pairs(["Eva Ríos"], pd.DataFrame({"a": ["eva rios"], "b": [4]})) == [["Eva Ríos", "4"]]


def test_links_join_through_the_column_that_holds_the_authors():
    links = pd.DataFrame(
        {"who": [1, 2, 3], "account": ["a", "b", None], "file": ["p.txt", "p.txt", "q.txt"]}
    )
    assert pairs(["@A", "b", "lpaz"], links) == [["@A", "1"], ["b", "2"], ["lpaz", "2"]]
    assert pairs(["p", "q"], links) == [["p", "1"], ["p", "2"], ["q", "3"]]
    assert pairs(["Ana Zúñiga"], links) == [["Ana Zúñiga", "1"]]
    with pytest.raises(BnlabError, match="The links need a column of members"):
        pairs(["nobody"], links)


def test_an_account_number_is_not_taken_for_a_member_id():
    links = pd.DataFrame({"member": [1, 99], "account": [500, 501]})
    join = join_authors(pd.Series(["500", "501", "2"]), MEMBERS, links)
    assert join.pairs.to_numpy().tolist() == [["500", "1"]]
    assert "The links name 1 member not in the votes: '99'." in join.reading


def test_links_with_no_header_lose_no_row():
    assert pairs(["a", "b"], pd.DataFrame({"a": ["b"], "1": ["2"]})) == [["a", "1"], ["b", "2"]]


def test_find_member():
    assert find_member("@LPAZ", MEMBERS) == "2"
    with pytest.raises(BnlabError, match="Did you mean: Luis Paz Soto"):
        find_member("Luis Paz", MEMBERS)
    with pytest.raises(BnlabError, match="'3', '4'"):
        find_member("Eva Rios", MEMBERS)
