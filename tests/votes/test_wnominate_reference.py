"""bnlab against R's wnominate on five real chambers, and against the paper's Table 1."""

import pandas as pd
import pytest

from bnlab import WNominate, find_blocs, read_votes
from bnlab.common.bundled import DATA

CHAMBERS = {
    "convention": "reference/wnominate/convention_votes.csv",
    "deputies": "data/deputies-2018/votes_matrix_p1.csv",
    "s109": "reference/wnominate/s109_votes.csv",
    "sen90": "reference/wnominate/sen90_votes.csv",
    "senate117": "data/senate-117/S117_votes.csv",
}


@pytest.mark.parametrize("n_dims", [1, 2])
@pytest.mark.parametrize("chamber", CHAMBERS)
def test_it_agrees_with_wnominate(shared, chamber, n_dims):
    stem = shared / "reference" / "wnominate" / f"{chamber}_wnom{n_dims}d"
    theirs = pd.read_csv(f"{stem}_legislators.csv", index_col=0).rename(index=str)
    summary = pd.read_csv(f"{stem}_fit.csv", index_col=0)["value"]
    fit = WNominate(n_dims).fit(read_votes(shared / CHAMBERS[chamber]))

    assert fit.votes_.shape == (summary["legislators_kept"], summary["votes_kept"])
    theirs = theirs.loc[fit.coordinates_.index]
    assert abs(fit.coordinates_["dimension_1"].corr(theirs["coord1D"])) >= 0.99
    assert fit.correct_classification_ >= summary[f"correctclass{n_dims}D"] - 0.2
    if (chamber, n_dims) == ("sen90", 2):
        assert abs(fit.coordinates_["dimension_2"].corr(theirs["coord2D"])) >= 0.95


def test_convention_members_land_in_the_papers_clusters(shared):
    links = pd.read_csv(DATA / "links" / "convention-2021.csv", index_col="member")
    paper = links["paper_cluster"].dropna().map({1: "left", 2: "centre", 3: "right"})
    fit = WNominate(right="marinovic, teresa").fit(read_votes(shared / CHAMBERS["convention"]))
    assert len(paper) == 135
    assert (find_blocs(fit.coordinates_)[paper.index] == paper).sum() >= 133
