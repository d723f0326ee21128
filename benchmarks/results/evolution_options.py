"""Does any change make evolution earn its place? python benchmarks/results/evolution_options.py

Each variant changes the founders or the fitness of the published method, and is fitted on the same
70/30 splits of each bloc. Give one of the studies as an argument to run it alone.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse, stats

import bnlab
from bnlab.analysis.splits import corrected_margin
from bnlab.classifiers.scores import pair_gains
from bnlab.classifiers.search.forests import ForestScorer, gather_terms
from bnlab.classifiers.search.groups import Folds
from bnlab.common.tasks import run_tasks

N_SPLITS = {"chile-deputies-2018": 5, "us-senate-117": 3}


class FromInformation(bnlab.EvolvedTAN):
    """Every founder is TAN's tree. Weights are roots of G statistics, so steps are on a z scale."""

    def _founders(self, sample, random):
        gains = pair_gains(sample)[np.tril_indices(sample.n_features, -1)]
        return np.tile(np.sqrt(2 * gains.clip(0)), (self.mu, 1))


class CrossValidated(bnlab.EvolvedTAN):
    """The fitness is five-fold accuracy within the training rows."""

    def _loss(self, sample):
        folds = Folds(sample, 5, self.alpha, np.random.RandomState(self.random_state))
        scorers = [ForestScorer(*split, self.alpha) for split in folds.splits()]
        return lambda trees, share: sum(scorer.errors(trees, share) for scorer in scorers)


class ByLikelihood(bnlab.EvolvedTAN):
    """The fitness is the log-likelihood of the training rows' classes. It needs one thread."""

    def _loss(self, sample):
        scorer = ForestScorer(sample, sample, self.alpha)
        starts, values, y = scorer.rows
        n_values = len(scorer.terms.by_pair)
        held = sparse.csr_array(
            (np.ones(len(values), np.float32), values, starts), (len(y), n_values)
        )
        columns = held.tocsc()
        # Column v * n_values + u marks the rows that hold both values.
        pairs = sparse.hstack([columns * columns[:, [v]] for v in range(n_values)], "csc")

        def loss(trees, share):
            places, lanes = gather_terms(trees, scorer.terms)
            used, lanes = np.flatnonzero(places != 0), lanes.astype(np.float32)
            odds = lanes[0] + held @ lanes[:n_values] + pairs[:, used] @ lanes[places.flat[used]]
            odds = odds.reshape(len(y), -1, len(trees))
            own = np.where(y[:, None] > 0, odds[np.arange(len(y)), y - 1], 0)
            total = sum(np.exp(odds).swapaxes(0, 1), 1)
            return (np.log(total) - own).sum(axis=0, dtype=float)

        return loss


MODELS = {
    "TAN": lambda random_state: bnlab.TAN(),
    "SupportedTAN": lambda random_state: bnlab.SupportedTAN(),
    "Evolved, as published": bnlab.EvolvedTAN,
    "from mutual information": FromInformation,
    "supported pairs only": partial(bnlab.EvolvedTAN, pairs="supported"),
    "cross-validated fitness": CrossValidated,
    "likelihood fitness": ByLikelihood,
}


def measure(group, split):
    X_train, X_test, y_train, y_test = group.split(split)
    rows = []
    for name, make in MODELS.items():
        model = make(random_state=split).fit(X_train, y_train)
        parents, children = model.networks_[0].structure.edges.T
        g = 2 * pair_gains(model.sample_of(X_test, y_test))[parents, children]
        rows.append(
            {
                "model": name,
                "group": group.name,
                "split": split,
                "train": 100 * model.score(X_train, y_train),
                "test": 100 * model.score(X_test, y_test),
                "edges": len(g),
                "hold": 100 * np.mean(stats.chi2.sf(g, len(model.classes_)) < 0.05),
            }
        )
    return pd.DataFrame(rows)


def main():
    print("| Study | Model | Training | Test | Less TAN (95%) | Edges | Hold in test rows |")
    print("|---|---|---|---|---|---|---|")
    for study in sys.argv[1:] or N_SPLITS:
        groups = bnlab.open_study(study).groups.values()
        tasks = [(group, split) for group in groups for split in range(N_SPLITS[study])]
        results = pd.concat(run_tasks(measure, tasks, study)).drop(columns="group")
        by_split = results.groupby(["model", "split"]).mean()
        for name in MODELS:
            mean = by_split.loc[name].mean()
            gains = by_split.loc[name, "test"] - by_split.loc["TAN", "test"]
            gain = f"{gains.mean():+.2f} ± {corrected_margin(gains, 3 / 7):.2f}"
            print(
                f"| {study} | {name} | {mean.train:.1f} | {mean.test:.1f} "
                f"| {'' if name == 'TAN' else gain} | {mean.edges:.0f} | {mean.hold:.0f}% |",
                flush=True,
            )


if __name__ == "__main__":
    main()
