"""The first paper's Tables 2 to 5 for real studies, as Markdown."""

import os
import sys

import pandas as pd

import bnlab
from benchmarks.harness import SHARED
from bnlab.views.comparison import evolution_verdict, mean_and_sd

TABLES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}

os.environ.setdefault("BNLAB_DATA", str(SHARED / "data"))
for name in sys.argv[1:] or ["chile-deputies-2018", "us-senate-117"]:
    scores = bnlab.open_study(name).comparison
    tables = pd.concat({TABLES[key]: mean_and_sd(scores, key) for key in TABLES}, axis=1)
    print(f"\n### {name}\n")
    print("| Model |", " | ".join(f"{measure}, {group}" for measure, group in tables), "|")
    print("|---|" + "--:|" * tables.shape[1])
    for model, cells in tables.iterrows():
        print(f"| {model} |", " | ".join(cells), "|")
    evolved = {
        group: bnlab.summarise_comparison(own).loc["EvolvedTAN"]
        for group, own in scores.groupby("group", sort=False)
    }
    print(f"\n{evolution_verdict(evolved)}")
