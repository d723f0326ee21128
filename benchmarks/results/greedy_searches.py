"""Accuracy beside bnclassify's searches: python benchmarks/results/greedy_searches.py"""

from pathlib import Path

import pandas as pd
from sklearn.model_selection import PredefinedSplit, cross_val_score

import bnlab

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "reference" / "bnclassify"
METHODS = {"HillClimbTAN": "tan_hc", "SuperParentTAN": "tan_hcsp", "BSEJ": "bsej", "FSSJ": "fssj"}


def main():
    peers = pd.read_csv(REFERENCE / "bnclassify_cv.csv").query("epsilon == 0")
    peers = peers.set_index(["data", "method"]).outer_cv_accuracy
    print("| Table | Search | bnlab | bnclassify |\n|---|---|---|---|")
    for name in ("car", "voting"):
        table = pd.read_csv(REFERENCE / f"{name}.csv", dtype=str)
        folds = PredefinedSplit(pd.read_csv(REFERENCE / f"{name}_outer_folds.csv").fold)
        X, y = table.iloc[:, :-1], table.iloc[:, -1]
        for model, method in METHODS.items():
            ours = cross_val_score(getattr(bnlab, model)(), X, y, cv=folds).mean()
            print(f"| {name} | {model} | {100 * ours:.1f} | {100 * peers[name, method]:.1f} |")


if __name__ == "__main__":
    main()
