"""Reading votes and texts, joining them, and starting a study."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import bnlab
from benchmarks.cases.studies import new_folder, python
from benchmarks.harness import SHARED, Case
from bnlab.common.bundled import DATA
from bnlab.study.join import join_authors

REAL = SHARED / "data"


def real(read, name):
    return lambda: partial(read, REAL / name)


def long_votes(ballots):
    """A simulated chamber of 450 in Voteview's layout."""
    path = Path(new_folder()) / "votes.csv"
    ballot, member = np.divmod(np.arange(450 * ballots), 450)
    codes = np.random.default_rng(0).choice([1, 6, 9], len(member))
    table = pd.DataFrame({"rollnumber": ballot, "icpsr": member, "cast_code": codes})
    table.to_csv(path, index=False)
    return partial(bnlab.read_votes, path)


def senate_in_one_file(suffix, copies):
    path = Path(new_folder()) / f"posts.{suffix}"
    posts = bnlab.read_texts(REAL / "senate-117/tweets")
    if suffix == "csv":
        header, _, rows = posts.to_csv(index=False).partition("\n")
    else:
        header, rows = "", posts.to_json(orient="records", lines=True, date_format="iso")
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines([header, "\n", *[rows] * copies])
    return partial(bnlab.read_texts, path)


def join_senate():
    senate = REAL / "senate-117"
    members = bnlab.load_votes(senate / "S117_votes.csv", members=senate / "S117_members.csv")
    authors = bnlab.read_texts(senate / "tweets")["author"]
    return partial(join_authors, authors, members.members, DATA / "links/senate-117.csv")


CASES = [
    Case(
        "read_votes, wide CSV, 155 x 147",
        real(bnlab.read_votes, "convention-2021/RCP_votaciones_al_14ago2021.csv"),
    ),
    Case(
        "read_votes, .rds, 154 x 4,707",
        real(bnlab.read_votes, "convention-2021/emIRT_data_input.rds"),
    ),
    Case("read_votes, .ord, 106 x 657", real(bnlab.read_votes, "formats/sen113kh.ord")),
    Case("read_votes, long CSV, 450 x 200", partial(long_votes, 200)),
    Case(
        "read_votes, long CSV, 450 x 2,000",
        partial(long_votes, 2000),
        ten_times="read_votes, long CSV, 450 x 200",
    ),
    Case("read_texts, twarc2, 100 tweets", real(bnlab.read_texts, "formats/twarc2/noflat.jsonl")),
    Case("read_texts, .rda, 18,658 tweets", real(bnlab.read_texts, "deputies-2018/poltweets.rda")),
    Case(
        "read_texts, 98 files, 215,248 tweets",
        real(bnlab.read_texts, "senate-117/tweets"),
        target=1.5,
    ),
    Case("read_texts, JSON Lines, 215,248 tweets", partial(senate_in_one_file, "jsonl", 1)),
    Case("read_texts, CSV, 215,248 tweets", partial(senate_in_one_file, "csv", 1)),
    Case(
        "read_texts, CSV, 2,152,480 tweets",
        partial(senate_in_one_file, "csv", 10),
        ten_times="read_texts, CSV, 215,248 tweets",
        slow=True,
    ),
    Case("join_authors, 215,248 tweets", join_senate),
    Case(
        "bnlab new, the deputies' raw files",
        python(
            *("-m", "bnlab", "new", "deputies"),
            *("--votes", REAL / "deputies-2018/votes_matrix_p1.csv"),
            *("--texts", REAL / "deputies-2018/poltweets.rda"),
            *("--links", DATA / "links/deputies-2018.csv"),
        ),
        command=True,
    ),
]
