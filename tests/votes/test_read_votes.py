import io

import numpy as np
import pandas as pd
import pytest
import rdata

from bnlab import BnlabError, load_votes, read_votes
from bnlab.votes import read_layouts

NAN = np.nan
SCHEMES = [
    (1, 0, None),
    (1, 6, 9),
    (1, -1, 0),
    ("Yea", "Nay", "Not Voting"),
    ("YES", "no", "absent"),
    ("Sí", "No", "Pareo"),
    ("A favor", "En contra", "Abstención"),
]
WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False, encoding="utf-8"),
    "txt": lambda table, path: table.to_csv(path, index=False, sep=";", encoding="latin-1"),
    "tsv": lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "parquet": lambda table, path: table.to_parquet(path),
    "dta": lambda table, path: table.to_stata(path, write_index=False, version=118),
    "json": lambda table, path: table.to_json(path, orient="records"),
    "rds": lambda table, path: rdata.write_rds(path, for_r(table)),
    "rda": lambda table, path: rdata.write_rda(path, {"votes": for_r(table)}),
}


def for_r(table):
    return table.astype(dict.fromkeys(table.select_dtypes("str"), "string[python]"))


def random_votes(random):
    members, ballots = random.integers(2, 15, 2)
    cells = random.choice([1, 0, NAN], (members, ballots), p=random.dirichlet([3, 3, 1]))
    cells[:2, 0] = 1, 0
    names = [f"Ñuñez_{letter}" for letter in random.permutation(list("abcdefghijklmn"))[:members]]
    return pd.DataFrame(cells, names, [f"v{n}" for n in random.permutation(ballots)])


def assert_same(read, votes):
    pd.testing.assert_frame_equal(read, votes, check_names=False, check_exact=True)


def table(text):
    return pd.read_csv(io.StringIO(text.replace(" / ", "\n")), dtype=str)


def rows(votes):
    return {
        name: "".join({1: "Y", 0: "N"}.get(vote, "-") for vote in row)
        for name, row in votes.iterrows()
    }


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("layout", ["wide", "transposed", "long"])
def test_any_matrix_comes_back_from_any_form(tmp_path, suffix, layout):
    random = np.random.default_rng([len(layout), *suffix.encode()])
    for scheme in random.permutation(len(SCHEMES))[:3]:
        yea, nay, missing = SCHEMES[scheme]
        votes = random_votes(random)
        coded = votes.fillna(-9).astype(object).replace({1: yea, 0: nay, -9: missing})
        coded = coded.astype("str" if isinstance(yea, str) else float)
        wide = coded.reset_index(names="name")
        forms = {
            "wide": wide,
            "transposed": coded.T.reset_index(names="ballot"),
            "long": wide.melt("name", var_name="ballot", value_name="vote"),
        }
        WRITERS[suffix](forms[layout], tmp_path / f"votes.{suffix}")
        assert_same(read_votes(tmp_path / f"votes.{suffix}"), votes)


@pytest.mark.parametrize("seed", range(5))
def test_any_matrix_comes_back_from_the_formats_of_the_field(tmp_path, seed):
    random = np.random.default_rng(seed)
    votes = random_votes(random)
    assert_same(read_votes(votes), votes)
    ids, numbers = (
        [str(n + start) for n in range(size)]
        for size, start in zip(votes.shape, (701, 1), strict=True)
    )
    votes = votes.set_axis(ids).set_axis(numbers, axis="columns")
    coded = votes.replace({0: 6}).fillna(9).astype(int)

    lines = [
        f"113{id:>5}41 0ALABAMA 20001{'SMITH':11}{''.join(map(str, row))}\r\n"
        for id, row in coded.iterrows()
    ]
    (tmp_path / "s.ord").write_bytes("".join(lines).encode())
    assert_same(read_votes(tmp_path / "s.ord"), votes)

    long = coded.reset_index(names="icpsr").melt(
        "icpsr", var_name="rollnumber", value_name="cast_code"
    )
    long.astype({"icpsr": float}).assign(congress=113, chamber="Senate").to_csv(
        tmp_path / "s.csv", index=False
    )
    assert_same(read_votes(tmp_path / "s.csv"), votes)

    # The object's own codes count, even where they are the reverse of the usual ones.
    codes = {"yea": np.array([6.0]), "nay": np.array([1.0]), "missing": np.array([9.0])}
    rdata.write_rds(tmp_path / "s.rds", {"votes": coded.to_numpy(float), "codes": codes})
    np.testing.assert_array_equal(read_votes(tmp_path / "s.rds"), 1 - votes)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,0,1 / 0,,1", {}, ["YNY", "N-Y"]),
        ("1,0,1 / -1,0,+1", {}, ["Y-Y", "N-Y"]),
        ("1,0,6 / 2,5,7", {}, ["Y-N", "YN-"]),
        ("SI, no ,Ausente / sí,ABSTENCION,No.", {}, ["YN-", "Y-N"]),
        ("yes,abstain,absent / no,present,yes", {"abstentions": "nay"}, ["YN-", "NNY"]),
        ("1,2,3 / 2,1,4", {"yea": 1, "nay": 2, "abstain": 3, "missing": 4}, ["YN-", "NY-"]),
        ("1,0,1 / 0,1,99", {"missing": [99]}, ["YNY", "NY-"]),
        ("1,0,1 / 0,1,1", {"yea": [0], "nay": [1]}, ["NYN", "YNN"]),
        ("1,0,1 / -1,0,1", {"abstain": ["0"], "abstentions": "nay"}, ["YNY", "NNY"]),
        ("Ja,Nein,ja / nein,JA,", {"yea": "ja", "nay": "nein"}, ["YNY", "NY-"]),
        ("1,1,1 / 1,1,1", {}, ["YYY", "YYY"]),
    ],
)
def test_the_whole_set_of_codes_decides(text, options, expected):
    first, second = text.split(" / ")
    votes = read_votes(table(f"name,a,b,c / Ana,{first} / Luis,{second}"), **options)
    assert list(rows(votes).values()) == expected


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1,2,1 / 2,1,2", {}, r"coded '1', '2'.*votes.yea"),
        ("0,1,2 / 2,1,0", {}, "meaning of '0', '1', '2'"),
        ("A,B,A / B,A,B", {}, "meaning of 'a', 'b'"),
        ("yes,no,0 / no,yes,no", {}, "meaning of '0'"),
        ("yes,no,yes / no,yes,yse", {}, "'Luis' has 'yse' on 'c'"),
        ("1,0,1 / 0,1,1", {"yea": [0]}, "meaning of '1'"),
        ("1,0,1 / 0,1,1", {"yea": [1], "nay": [1]}, "both votes.yea and votes.nay"),
        ("1,0,1 / -1,0,1", {"abstentions": "nay"}, "'0' may mean abstained or absent"),
        (",, / ,,", {}, "no yea or nay"),
    ],
)
def test_codes_in_doubt_are_an_error(text, options, cause):
    first, second = text.split(" / ")
    with pytest.raises(BnlabError, match=cause):
        read_votes(table(f"name,a,b,c / Ana,{first} / Luis,{second}"), **options)


def test_details_are_kept_and_are_not_ballots():
    text = "Nombre,Apellido,Partido,District,reelected,V1,V2,V3,Total"
    text += " / Ana,Soto,PS,1,1,1,0,1,2 / Luis,Paz,ps,0,0,0,,1,1"
    text += " / Eva,Paz,PS,1,1,,,, / Total,,,,,1,0,2,3 / Fuente: la Cámara"
    read = load_votes(table(text))
    assert rows(read.votes) == {"Ana Soto": "YNY", "Luis Paz": "N-Y", "Eva Paz": "---"}
    assert read.members["party"].tolist() == ["PS"] * 3
    assert read.members["reelected"].tolist() == ["1", "0", "1"]
    assert "Read '1' as yea (3); '0' as nay (2)." in read.reading
    assert "No yea or nay was cast by 1 member: 'Eva Paz'." in read.reading


def test_an_odd_ballot_at_the_edge_is_not_taken_for_a_detail():
    with pytest.raises(BnlabError, match="meaning of 'x', 'z'"):
        read_votes(table("name,V1,V2,V3 / Ana,1,0,x / Luis,0,1,z"))


def test_a_matrix_with_no_header_loses_no_member(tmp_path):
    (tmp_path / "votes.csv").write_text("Ana,1,0,1\nLuis,0,1,1\nEva,1,1,0", encoding="utf-8")
    with pytest.raises(BnlabError, match="first row holds votes"):
        read_votes(tmp_path / "votes.csv")


def test_stata_value_labels(tmp_path):
    labelled = table("name,a,b / Ana,yea,nay / Luis,absent,yea").astype(
        {"a": "category", "b": "category"}
    )
    labelled.to_stata(tmp_path / "votes.dta")
    assert rows(read_votes(tmp_path / "votes.dta")) == {"Ana": "YN", "Luis": "-Y"}


def test_orientation():
    assert rows(read_votes(table(",Ana,Luis / V1,1,0 / V2,1,1"))) == {"Ana": "YY", "Luis": "NY"}
    unclear = table("id,Ana,Luis / 501,1,0 / 502,1,1")
    with pytest.raises(BnlabError, match=r"votes\.rows"):
        read_votes(unclear)
    assert rows(read_votes(unclear, rows="ballots")) == {"Ana": "YY", "Luis": "NY"}
    assert rows(read_votes(unclear, rows="members")) == {"501": "YN", "502": "YY"}


def test_a_long_table_with_headings_of_its_own():
    long = table("who,what,how / Ana,tax,yes / Luis,tax,no / Ana,war,no")
    with pytest.raises(BnlabError, match=r"votes\.member, votes\.ballot and votes\.vote"):
        read_votes(long)
    votes = read_votes(long, member="WHO", ballot="what", vote="how")
    assert rows(votes) == {"Ana": "YN", "Luis": "N-"}


@pytest.mark.parametrize(
    "headings", ["member,vote,position", "Diputado,Votación,Voto", "id,vote_id,vote"]
)
def test_the_usual_headings_of_a_long_table(headings):
    votes = read_votes(table(f"{headings} / Ana,1,yes / Luis,1,no / Ana,2,no"))
    assert rows(votes) == {"Ana": "YN", "Luis": "N-"}


def test_ballot_numbers_that_start_again_each_session():
    long = table("id,name,session,ballot,vote / 1,Ana,a,1,yes / 2,Ana,b,1,no / 3,Luis,b,1,yes")
    assert rows(read_votes(long)) == {"Ana": "YN", "Luis": "-Y"}


def test_a_member_listed_twice_is_merged_if_the_rows_agree():
    read = load_votes(table("name,a,b,c / Ana Ríos,1,,0 / Luis,0,1,1 / ANA RIOS,1,1,"))
    assert rows(read.votes) == {"Ana Ríos": "YYN", "Luis": "NYY"}
    assert any("Merged the rows of 'Ana Ríos'" in sentence for sentence in read.reading)


def test_a_frame_with_a_name_twice_in_its_index():
    with pytest.raises(BnlabError, match="'Ana' is listed twice"):
        read_votes(pd.DataFrame([[1, 0], [0, 0]], ["Ana", "Ana"]))


def test_namesakes_are_told_apart_by_id():
    read = load_votes(table("id,name,a,b / 7,Ana,1,0 / 8,Ana,0,1"))
    assert read.members["name"].to_dict() == {"7": "Ana", "8": "Ana"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,a,b / Ana,1,0 / Ana,1,1", "'Ana' is listed twice, and the rows differ in 'b'"),
        ("name,party,a,b / Ana,PS,1, / Ana,RN,,0", "differ in 'party'"),
        ("name,ballot,vote / Ana,a,yes / Ana,a,no", "differ in 'a'"),
        ("name,a,b / Ana,1,0 / ,1,1", "1 row with no member"),
        ("name,ballot,vote / Ana,a,yes / Ana,,no", "no 'ballot'"),
        ("chamber,icpsr,rollnumber,cast_code / House,1,1,1 / Senate,2,1,6", "several chambers"),
        ("name,a,b", "no rows"),
    ],
)
def test_tables_that_cannot_be_read_one_way(text, cause):
    with pytest.raises(BnlabError, match=cause):
        read_votes(table(text))


def test_a_table_of_members():
    votes = table("icpsr,v1,v2 / 1,1,6 / 2,6,1 / 3,1,1")
    members = table("row,icpsr,bioname,party_code / 1,2,LEE,200 / 2,1,KING,328 / 3,9,ROE,100")
    read = load_votes(votes, members=members)
    assert read.members["name"].to_dict() == {"1": "KING", "2": "LEE", "3": "3"}
    assert read.members["party"].dropna().tolist() == ["Independent", "Republican"]
    assert "The members table lacks 1 member: '3'." in read.reading
    by_name = table("name,a,b / Ana,1,0")
    with pytest.raises(BnlabError, match="several people called"):
        load_votes(by_name, members=table("id,name / 1,Ana / 2,Ana"))
    with pytest.raises(BnlabError, match="No column of the members table"):
        load_votes(by_name, members=members)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("name,X13072021_1,X02082021_2,X14092021_3 / Ana,1,0,1", {}),
        ("name,2021-07-13,2021-08-02,2021-09-14 / Ana,1,0,1", {}),
        ("name,v20210713,v20210802,v20210914 / Ana,1,0,1", {}),
        (
            "name,ballot,vote,fecha / Ana,a,1,1/7/21 / Ana,b,0,2/8/21 23:59 / Ana,c,1,3/8/21",
            {"date_order": "dmy"},
        ),
        ("ballot,date,Ana,Luis / a,2021-07-13,1,1 / b,2021-08-02,0,0 / c,2021-09-14,1,1", {}),
        (
            "name,a,b,c / Ana,1,0,1",
            {"dates": table("ballot,date / c,2022-01-01 / b,2021-08-02 / a,2020-01-01")},
        ),
    ],
)
def test_ballots_are_limited_by_date(text, options):
    assert (
        rows(read_votes(table(text), start="2021-08-02", end="2021-08-02", **options))["Ana"] == "N"
    )


def test_dates_that_are_lacking_or_leave_nothing():
    with pytest.raises(BnlabError, match=r"votes\.dates"):
        read_votes(table("name,a,b / Ana,1,0"), end="2021-01-01")
    with pytest.raises(BnlabError, match="run from 2021-07-13 to 2021-08-02"):
        read_votes(table("name,2021-07-13,2021-08-02 / Ana,1,0"), end="2021-01-01")


def test_a_cut_ord_file(tmp_path):
    start = f"1134970041 0ALABAMA 20001{'SMITH':11}"
    (tmp_path / "s.ord").write_text(f"{start}161\n{start}16", encoding="utf-8")
    with pytest.raises(BnlabError, match="line 2"):
        read_votes(tmp_path / "s.ord")


def test_a_long_table_past_the_limit_is_refused_before_it_is_spread():
    size = int(read_layouts.MAX_CELLS**0.5) + 1
    with pytest.raises(BnlabError, match="limit is 50,000,000"):
        read_votes(pd.DataFrame({"name": range(size), "ballot": range(size), "vote": 1}))


@pytest.mark.parametrize(
    ("name", "shape", "member"),
    [
        ("convention-2021/RCP_votaciones_al_14ago2021.csv", (155, 147), "Cantuarias, Rocío"),
        ("convention-2021/emIRT_data_input.rds", (154, 4707), "Abarca, Damaris"),
        ("deputies-2018/votes_matrix_p1.csv", (340, 716), "74"),
        ("senate-117/S117_votes.csv", (104, 949), "14226"),
        ("formats/sen113kh.ord", (106, 657), "49700"),
        ("uci/vote.arff", (435, 16), "1"),
    ],
)
def test_real_files_read_with_no_options(shared, name, shape, member):
    votes = read_votes(shared / "data" / name)
    assert votes.shape == shape
    assert set(votes.loc[member].dropna()) == {0, 1}


@pytest.mark.parametrize(
    ("name", "options", "reference"),
    [
        ("convention-2021/emIRT_data_input.rds", {"end": "2021-09-29"}, "convention"),
        ("formats/sen90.rda", {}, "sen90"),
    ],
)
def test_real_files_give_the_matrices_of_the_reference(shared, name, options, reference):
    path = shared / "reference" / "wnominate" / f"{reference}_votes.csv"
    expected = pd.read_csv(path, index_col=0, encoding="utf-8").astype(float)
    assert_same(read_votes(path), expected)
    votes = read_votes(shared / "data" / name, **options)
    assert_same(votes.set_axis(expected.columns, axis="columns"), expected)
