"""W-NOMINATE against R's wnominate, the first paper's clusters, and simulated truth."""

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED
from bnlab import WNominate, find_blocs, read_votes
from bnlab.common.bundled import DATA
from bnlab.study.simulation.chamber import simulate_votes, true_members
from bnlab.votes.bootstrap import bootstrap_positions

REFERENCE = SHARED / "reference" / "wnominate"
CHAMBERS = {
    "convention": ("Chile, Convention", REFERENCE / "convention_votes.csv"),
    "deputies": ("Chile, deputies", SHARED / "data" / "deputies-2018" / "votes_matrix_p1.csv"),
    "sen90": ("90th US Senate", REFERENCE / "sen90_votes.csv"),
    "s109": ("109th US Senate", REFERENCE / "s109_votes.csv"),
    "senate117": ("117th US Senate", SHARED / "data" / "senate-117" / "S117_votes.csv"),
}


def against_wnominate() -> None:
    print("| Chamber | Dimensions | r, first | r, second | Correct, % | APRE | GMP |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for key, (title, path) in CHAMBERS.items():
        votes = read_votes(path)
        for n_dims in (1, 2):
            fit, stem = WNominate(n_dims).fit(votes), REFERENCE / f"{key}_wnom{n_dims}d"
            theirs = pd.read_csv(f"{stem}_legislators.csv", index_col=0).rename(index=str)
            summary = pd.read_csv(f"{stem}_fit.csv", index_col=0)["value"]
            r = [
                f"{abs(fit.coordinates_[f'dimension_{d}'].corr(theirs[f'coord{d}D'])):.3f}"
                if d <= n_dims
                else ""
                for d in (1, 2)
            ]
            print(
                f"| {title} | {n_dims} | {r[0]} | {r[1]} "
                f"| {fit.correct_classification_:.2f} ({summary[f'correctclass{n_dims}D']:.2f}) "
                f"| {fit.apre_:.3f} ({summary[f'apre{n_dims}D']:.3f}) "
                f"| {fit.gmp_:.3f} ({summary[f'gmp{n_dims}D']:.3f}) |"
            )


def against_the_paper() -> None:
    links = pd.read_csv(DATA / "links" / "convention-2021.csv", index_col="member")
    paper = links["paper_cluster"].dropna()
    fit = WNominate(right="Marinovic, Teresa").fit(read_votes(CHAMBERS["convention"][1]))
    same = find_blocs(fit.coordinates_).cat.codes[paper.index] + 1 == paper
    print(f"\nIn the paper's cluster: {same.sum()} of {len(same)} Convention members.")


def against_simulated_truth(n_chambers: int = 5) -> None:
    correlations, covered = [], []
    for seed in range(n_chambers):
        truth = true_members(seed)["x"]
        fit = WNominate(right=truth.idxmax()).fit(simulate_votes(seed))
        intervals = bootstrap_positions(fit, 50, random_state=seed).intervals()
        # The fit's scale is its own, so the truth is put on it by a straight line.
        scaled = np.polyval(np.polyfit(truth, intervals["position"], 1), truth).clip(-1, 1)
        correlations.append(truth.corr(intervals["position"]))
        covered.append(((intervals["lower"] <= scaled) & (scaled <= intervals["upper"])).mean())
    print(
        f"\nOn {n_chambers} simulated chambers: r = {np.mean(correlations):.3f} with the true "
        f"positions, and 95% intervals cover {np.mean(covered):.0%} of them."
    )


if __name__ == "__main__":
    against_wnominate()
    against_the_paper()
    against_simulated_truth()
