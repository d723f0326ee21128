"""Can the edges be believed? Replication among other authors, nulls, planted trees and accuracy.

Run: python benchmarks/results/edges.py [replication nulls planted recovery accuracy contrasts]
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

import bnlab
from bnlab.analysis.contrasts import distinctive_edges
from bnlab.analysis.group import Group
from bnlab.analysis.networks import fit_trees
from bnlab.analysis.planted import plant_tree
from bnlab.analysis.recovery import recovery_experiment
from bnlab.analysis.splits import random_splits

N_SPLITS = 10
N_NULL_FITS = 20
WORDS = {"words": {"size": 133, "keep": []}}


def coalitions() -> dict[str, Group]:
    settings = WORDS | {"texts": {"group": "coalicion"}}
    return bnlab.open_study("chile-deputies-2018", settings=settings).groups


@cache
def real_groups() -> dict[str, Group]:
    """The deputies by coalition, and the senators by bloc, each with its 133 commonest words."""
    senate = bnlab.open_study("us-senate-117", settings=WORDS).groups
    studies = {"Deputies": coalitions(), "Senate": senate}
    return {
        f"{title}, {name}": g for title, groups in studies.items() for name, g in groups.items()
    }


def presence(X: pd.DataFrame) -> sparse.csc_array:
    return sparse.csc_array(X.sparse.to_coo() > 0).astype(int)


def holds(X: pd.DataFrame, y: pd.Series, edges: list[tuple[str, str]]) -> np.ndarray:
    """Whether each edge has p < 0.05 in a plain G-test given the class, which is not bnlab's."""
    present, labels = presence(X), pd.factorize(y)[0]
    a, b = (X.columns.get_indexer([edge[side] for edge in edges]) for side in (0, 1))
    g = np.zeros(len(edges))
    for label in range(labels.max() + 1):
        rows = present[labels == label]
        n, counts, both = rows.shape[0], rows.sum(axis=0), (rows[:, a] * rows[:, b]).sum(axis=0)
        table = np.array(
            [[both, counts[a] - both], [counts[b] - both, n - counts[a] - counts[b] + both]]
        )
        expected = table.sum(axis=1, keepdims=True) * table.sum(axis=0, keepdims=True) / n
        g += 2 * special.rel_entr(table, expected).sum(axis=(0, 1))
    return stats.chi2.sf(g, labels.max() + 1) < 0.05


def replication() -> pd.DataFrame:
    """Edges learned from half the authors, and the share that hold among the other half."""
    rows = []
    for name, group in real_groups().items():
        halves = random_splits(len(group.y), N_SPLITS, 0.5, seed=0, authors=group.authors)
        for seed, (half, other) in enumerate(halves):
            X, X_other = group.tables(half, other)
            trees = fit_trees(X, group.y.iloc[half], group.authors.iloc[half], {}, seed)
            row = {"Group": name, "Supported edges": len(trees["SupportedTAN"].edges_)}
            for model, tree in trees.items():
                held = holds(X_other, group.y.iloc[other], tree.edges_)
                row[f"{model}, % that hold"] = 100 * held.mean()
            rows.append(row)
    table = pd.DataFrame(rows).groupby("Group").mean()
    table.loc["Deputies, mean"] = table.filter(like="Deputies", axis=0).mean()
    return table.round(1)


def shuffled(X: sparse.csc_array, y: np.ndarray, random: np.random.Generator) -> sparse.csc_array:
    """Each word dealt anew among the posts of each class."""
    X = X.copy()
    for start, stop in zip(X.indptr, X.indptr[1:], strict=False):
        rows = X.indices[start:stop]
        for label in np.unique(y):
            own = y[rows] == label
            rows[own] = random.choice(np.flatnonzero(y == label), own.sum(), replace=False)
    X.has_sorted_indices = False
    return X


def null_tables(n_posts: int, n_classes: int, seed: int) -> Iterator[tuple[str, object, object]]:
    """Simulated tables of 133 words with no link, as (name, X, y)."""
    random = np.random.default_rng(seed)
    rates = 0.3 / np.arange(1, 134) ** 0.7

    def draw(lengths: np.ndarray) -> np.ndarray:
        return random.exponential(size=(n_posts, 133)) < lengths[:, None] * rates

    def labels(X: np.ndarray, opinion_share: float) -> np.ndarray:
        score = X @ (random.choice([-1, 1], 133) * (random.random(133) < opinion_share))
        return np.sign(score) if n_classes == 3 else score >= 0.1

    tree = plant_tree(n_posts, n_classes=n_classes, seed=seed)
    y = tree.y.to_numpy()
    yield "Shuffled within class: a planted tree", shuffled(presence(tree.X), y, random), y
    X = draw(np.ones(n_posts))
    yield "Labelled by the words: 20% are opinion words", X, labels(X, 0.2)
    yield "Labelled by the words: all are opinion words", X, labels(X, 1.0)
    X = draw(random.lognormal(0, 1, n_posts))
    yield "Lengths: log-normal", X, y
    yield "Lengths: log-normal, and labelled by the words", X, labels(X, 0.3)
    yield "Lengths: two kinds, 30 times apart", draw(random.choice([0.2, 6], n_posts)), y
    yield (
        "Lengths: 2% are 40 times longer",
        draw(random.choice([1, 40], n_posts, p=[0.98, 0.02])),
        y,
    )
    X = random.multinomial(random.choice([3, 10, 80], n_posts), rates / rates.sum())
    yield "Lengths: counts of 3, 10 or 80 drawn words", X, y


def nulls() -> pd.DataFrame:
    """Edges a fit where there is no link. Half the fits have two classes, and half have authors."""
    rows = []
    for n_posts, seed in product([2_000, 17_000], range(N_NULL_FITS)):
        authors = np.random.default_rng(seed).integers(50, size=n_posts) if seed % 4 < 2 else None
        for name, X, y in null_tables(n_posts, 2 + seed % 2, seed):
            supported = bnlab.SupportedTAN().fit(X, y, authors=authors)
            rows.append((name, f"SupportedTAN, {n_posts:,} posts", len(supported.edges_)))
            if n_posts == 17_000:
                forest = bnlab.TAN(criterion="bic").fit(X, y)
                rows.append((name, "TAN with BIC, 17,000 posts", len(forest.edges_)))
    for (name, group), seed in product(real_groups().items(), range(4)):
        y = pd.factorize(group.y)[0]
        X = shuffled(presence(group.X), y, np.random.default_rng(seed))
        supported = bnlab.SupportedTAN().fit(X, y, authors=group.authors if seed % 2 else None)
        name = f"Shuffled within class: {name.split(',')[0]}"
        rows.append((name, "SupportedTAN, real sizes", len(supported.edges_)))
    results = pd.DataFrame(rows, columns=["Null", "model", "edges"])
    return results.pivot_table("edges", "Null", "model", sort=False).round(2)


def planted() -> pd.DataFrame:
    """Simulated trees over 133 words: 17,000 posts to learn from, and as many to test on."""
    designs = {
        "132 links": {},
        "132 links, 3 classes": {"n_classes": 3},
        "132 links, lengths vary": {"length_spread": 0.7},
        "20 links": {"n_links": 20},
        "20 links, lengths vary": {"n_links": 20, "length_spread": 0.7},
    }
    rows = []
    for (name, design), seed in product(designs.items(), range(N_SPLITS)):
        tree = plant_tree(34_000, seed=seed, **design)
        X, y, row = presence(tree.X), tree.y.to_numpy(), {"Tree": name}
        for model in bnlab.SupportedTAN(), bnlab.TAN():
            model.fit(X[:17_000], y[:17_000], feature_names=tree.X.columns)
            scores = *tree.precision_and_recall(model.edges_), model.score(X[17_000:], y[17_000:])
            for measure, score in zip(["precision", "recall", "accuracy"], scores, strict=True):
                row[f"{type(model).__name__} {measure}"] = score
        rows.append(row)
    return pd.DataFrame(rows).groupby("Tree", sort=False).mean().round(3)


def recovery() -> pd.DataFrame:
    """Is the more accurate model the truer one? Three simulated trees over 60 words."""
    return recovery_experiment().drop(columns="tree").groupby("model", sort=False).mean().round(3)


def accuracy() -> pd.DataFrame:
    """Test accuracy (%) over ten 70/30 splits: agreement with the lexicon's labels."""
    groups = dict(real_groups())
    for title, study in ("Deputies", "chile-deputies-2018"), ("Simulated demo", "demo"):
        groups |= {f"{title}, {name}": g for name, g in bnlab.open_study(study).groups.items()}
    rows = []
    for name, group in groups.items():
        for train, test in random_splits(len(group.y), N_SPLITS, 0.3, seed=0):
            (X, X_test), y = group.tables(train, test), group.y.iloc[train]
            authors = group.authors.iloc[train]
            weighted = bnlab.SupportedTAN(parameters="discriminative")
            models = {
                "NaiveBayes": bnlab.NaiveBayes().fit(X, y),
                "TAN": bnlab.TAN().fit(X, y),
                "SupportedTAN": bnlab.SupportedTAN().fit(X, y, authors=authors),
                "SupportedTAN, discriminative": weighted.fit(X, y, authors=authors),
            }
            scores = {key: 100 * m.score(X_test, group.y.iloc[test]) for key, m in models.items()}
            rows.append({"Group": name} | scores)
    table = pd.DataFrame(rows).groupby("Group").mean()
    return table.assign(**{"SupportedTAN less TAN": table["SupportedTAN"] - table["TAN"]}).round(2)


def contrasts() -> pd.DataFrame:
    """Distinctive edges between two random halves of one group's authors, where none is true."""
    found = {}
    for name, group in real_groups().items():
        counts = []
        for halves in random_splits(len(group.y), N_SPLITS, 0.5, seed=0, authors=group.authors):
            parts = [
                replace(group, posts=group.posts.iloc[r], counts=group.counts[r]) for r in halves
            ]
            evidence = [bnlab.PairEvidence(p.X, p.y, p.authors, p.counts) for p in parts]
            counts.append(
                distinctive_edges(dict(zip("ab", evidence, strict=True)))["distinctive"].sum()
            )
        found[name] = {
            "False edges a split": np.mean(counts),
            "Splits with any": np.count_nonzero(counts),
        }
    return pd.DataFrame.from_dict(found, orient="index").rename_axis("Group")


def markdown(table: pd.DataFrame) -> str:
    cells = table.reset_index().astype(object).fillna("")
    lines = [cells.columns, ["---"] * cells.shape[1], *cells.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


if __name__ == "__main__":
    for experiment in replication, nulls, planted, recovery, accuracy, contrasts:
        if not sys.argv[1:] or experiment.__name__ in sys.argv:
            print(f"{experiment.__doc__}\n\n{markdown(experiment())}\n", flush=True)
