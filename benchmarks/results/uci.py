"""Accuracy of every classifier on five UCI tables, over the same five 70/30 splits."""

import pandas as pd

import bnlab
from benchmarks.tables import UCI, uci_table
from bnlab.analysis.comparison import PAPER_MODELS, make_model

MODELS = {
    **{
        name: make_model(name, random_state=0)
        for name in (*PAPER_MODELS, "ChowLiuMultinet", "AODE", "KDB", "K2Network")
    },
    "SupportedTAN": bnlab.SupportedTAN(),
    "SDBN, no sentiment priors": bnlab.SDBN(),
    "TAN, AIC forest": bnlab.TAN(criterion="aic"),
    "TAN, BIC forest": bnlab.TAN(criterion="bic"),
    "NaiveBayes, discriminative": bnlab.NaiveBayes(parameters="discriminative"),
    "TAN, discriminative": bnlab.TAN(parameters="discriminative"),
}


def accuracies(table: str) -> pd.Series:
    scores = bnlab.compare_models(*uci_table(table), MODELS, n_splits=5)
    summary = bnlab.summarise_comparison(scores)
    return summary.apply(
        lambda model: f"{100 * model['accuracy']:.1f} ± {100 * model['accuracy_sd']:.1f}", axis=1
    )


if __name__ == "__main__":
    results = pd.DataFrame({table: accuracies(table) for table in UCI})
    print(f"| Model | {' | '.join(UCI)} |\n|---|{'--:|' * len(UCI)}")
    for model, row in results.iterrows():
        print(f"| {model} | {' | '.join(row)} |")
