"""The comparison of models in every bloc of a study."""

import pandas as pd
from sklearn.pipeline import make_pipeline

from bnlab.analysis.comparison import compare_models, make_model
from bnlab.analysis.group import Group
from bnlab.classifiers.discretize import MDLDiscretizer
from bnlab.common.errors import BnlabError
from bnlab.study.settings import Settings


def compare_groups(groups: dict[str, Group], settings: Settings) -> pd.DataFrame:
    """The rows of `compare_models` for each group, with a `group` column."""
    plan = settings.comparison
    for name, group in groups.items():
        if plan.by_author and (group.authors is None or group.authors.nunique() < 2):
            raise BnlabError(
                f"comparison.by_author needs two authors or more in each group, and “{name}” has "
                "fewer. Name the column of authors in texts.author, or set by_author to false."
            )

    def compare(whole: Group) -> pd.DataFrame:
        group = whole.sample(plan.max_posts, settings.seed)
        common = {"random_state": settings.seed, "language": group.language}
        own = {"EvolvedTAN": settings.evolution.model_dump()}
        prepare = group.vocabulary
        if settings.words.weighting == "tfidf":
            prepare = make_pipeline(prepare, MDLDiscretizer())
        return compare_models(
            group.counts,
            group.y,
            {name: make_model(name, **common, **own.get(name, {})) for name in plan.models},
            prepare=prepare,
            texts=group.posts["text"],
            authors=group.authors,
            by_author=plan.by_author,
            n_splits=plan.splits,
            test_size=plan.test_size,
            random_state=settings.seed,
        )

    scores = pd.concat({name: compare(group) for name, group in groups.items()}, names=["group"])
    return scores.reset_index("group").reset_index(drop=True)
