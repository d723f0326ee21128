"""The report's account of its methods: a paragraph to paste into a paper, and what backs it."""

import platform
from dataclasses import dataclass
from pathlib import PureWindowsPath

from bnlab.study.cache import versions
from bnlab.study.study import Study

REFERENCES = {
    "Poole and Rosenthal 1985": "Poole, K. T. and Rosenthal, H. (1985). A spatial model for "
    "legislative roll call analysis. American Journal of Political Science 29(2), 357–384.",
    "Friedman et al. 1997": "Friedman, N., Geiger, D. and Goldszmidt, M. (1997). Bayesian network "
    "classifiers. Machine Learning 29, 131–163.",
    "Nadeau and Bengio 2003": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization "
    "error. Machine Learning 52, 239–281.",
    "Orimaye et al. 2016": "Orimaye, S. O., Pang, Z. Y. and Setiawan, A. M. P. (2016). Learning "
    "sentiment dependent Bayesian network classifier for online product reviews. Informatica 40, "
    "225–235.",
    "Ruz et al. 2022": "Ruz, G. A., Henríquez, P. A. and Mascareño, A. (2022). Bayesian "
    "constitutionalization: Twitter sentiment analysis of the Chilean constitutional process "
    "through Bayesian network classifiers. Mathematics 10(2), 166.",
}


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[str]
    settings: list[tuple[str, str]]
    hashes: list[tuple[str, str]]
    versions: dict[str, str]


def describe_methods(study: Study, notebooks: set[int]) -> Methods:
    """What was done to this study by the notebooks of those numbers."""
    settings = study.settings
    sentences = ["All data are simulated."] if settings.simulated else []
    if settings.votes:
        sentences += _votes(study)
    if settings.texts:
        sentences += _texts(study) + _models(study, notebooks)
    sentences.append(f"We used bnlab {versions()['bnlab']} with random seed {settings.seed}.")
    paragraph = " ".join(sentences)
    inputs = study.data_hashes()
    return Methods(
        paragraph,
        sorted(full for short, full in REFERENCES.items() if short in paragraph),
        _settings(study, list(inputs)),
        [(_public_name(name), digest) for name, digest in inputs.items()],
        versions() | {"Python": platform.python_version()},
    )


def _public_name(name: str) -> str:
    """An input's name without the user's folders. A Windows path splits on either slash."""
    built_in = name.startswith(("download:", "bundled:", "simulated:"))
    return name if built_in else PureWindowsPath(name).name


def _settings(study: Study, inputs: list[str]) -> list[tuple[str, str]]:
    def shown(value: object) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(map(shown, value))
        if isinstance(value, bool):
            return str(value).lower()
        return _public_name(str(value)) if value in inputs else str(value)

    unused = set() if study.settings.votes else {"nominate", "blocs"}
    if not study.settings.texts:
        unused |= {"cleaning", "labels", "words", "evolution", "comparison", "sdbn"}
    return [
        (f"{section}.{key}", shown(value))
        for section, entries in study.settings.model_dump(exclude=unused).items()
        if isinstance(entries, dict)
        for key, value in entries.items()
        if value not in (None, (), {})
    ]


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _votes(study: Study) -> list[str]:
    nominate, blocs = study.settings.nominate, study.settings.blocs
    members, ballots = study.votes.shape
    assert study.settings.votes is not None
    return [
        f"From a record of {members:,} members and {ballots:,} ballots we estimated "
        f"{len(study.blocs):,} members' positions in {_count(nominate.n_dims, 'dimension')} with "
        "W-NOMINATE (Poole and Rosenthal 1985), leaving out ballots whose minority was at most "
        f"{nominate.lopsided:.1%} and members with fewer than {nominate.min_votes} votes, and "
        f"counting abstentions as {study.settings.votes.abstentions}.",
        f"We then formed {_count(blocs.k, 'bloc')} by k-means on the first "
        f"{'dimension' if blocs.n_dims == 1 else _count(blocs.n_dims, 'dimension')}.",
    ]


def _texts(study: Study) -> list[str]:
    texts, labels = study.settings.texts, study.settings.labels
    assert texts is not None
    sentences = [
        f"Of {_count(len(study.texts.posts), texts.unit)}, {study.posts['row'].nunique():,} "
        "remained after selection and cleaning."
    ]
    if texts.group:
        sentences.append(f"They were grouped by “{texts.group}”.")
    elif study.settings.votes:
        sentences.append("They were grouped by their authors' blocs.")
    if texts.label:
        return [*sentences, "Their class labels came with the data."]
    names = ", ".join(PureWindowsPath(name.split(":")[-1]).name for name in labels.lexicon)
    lexicon = f"a sentiment lexicon ({names})" if names else "bnlab's model-written lexicon"
    rest = (
        "negative or neutral otherwise"
        if labels.neutral == "negative"
        else f"negative at −{labels.threshold:g} or below, and neutral otherwise"
    )
    return [
        *sentences,
        f"Each was scored with {lexicon} as (positive − negative) / (positive + negative + 2) "
        f"opinion words, {'with' if labels.negation else 'without'} negation handling, and "
        f"labelled positive at {labels.threshold:g} or above, {rest} (after Ruz et al. 2022). "
        "Accuracy therefore means agreement with that lexicon.",
    ]


def _models(study: Study, notebooks: set[int]) -> list[str]:
    words, evolution, plan = (
        study.settings.words,
        study.settings.evolution,
        study.settings.comparison,
    )
    sentences = []
    if notebooks & {5, 6, 7, 8}:
        sizes = ", ".join(map(str, words.size))
        sign = "," if evolution.selection == "comma" else "+"
        sentences.append(
            f"In each group we learned tree-augmented naive Bayes classifiers (Friedman et al. "
            f"1997) over up to {sizes} words, ranked by {words.rank.replace('_', ' ')}, including "
            f"one found by a ({evolution.mu}{sign}{evolution.lam}) evolution strategy of "
            f"{evolution.n_iter:,} generations with steps of {evolution.sigma:g} (Ruz et al. 2022)."
        )
        sentences += [
            f"We fitted no model to “{name}”: {reason}."
            for name, reason in study.groups_left_out.items()
        ]
    if 7 in notebooks:
        sentences.append(
            f"Models were compared on the same {plan.splits} random splits"
            f"{' of the authors' if plan.by_author else ''}, holding out {plan.test_size:.0%}, "
            "with words and structure learned on training rows only, and intervals corrected for "
            "the overlap between splits (Nadeau and Bengio 2003)."
        )
        if any(len(group.posts) > plan.max_posts for group in study.groups.values()):
            sentences.append(f"For that, larger groups were sampled to {plan.max_posts:,} posts.")
    if 8 in notebooks:
        sentences.append(
            "We call a link between two words supported only if it passes a test that allows for "
            "class and post length, corrected over all the pairs searched, and, where authors are "
            "known, does not rest on a few of them."
        )
    if 9 in notebooks:
        sentences.append(
            "Sentiment-dependent Bayesian networks were learned with one network for each class "
            "(Orimaye et al. 2016)."
        )
    return sentences
