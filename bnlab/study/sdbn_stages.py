"""The second paper's experiments on a study's groups, as the cached stages behind notebook 09."""

from functools import cached_property

import pandas as pd

from bnlab.analysis.comparison import MAJORITY
from bnlab.analysis.domain import Domain, make_domain
from bnlab.analysis.sdbn_trials import (
    NO_PRIORS,
    PAPER_MODELS,
    PLAIN_K2,
    SDBN_MODEL,
    SVM,
    TEXT_CLASSIFIER,
    Trial,
    fit_sdbn,
    run_trials,
)
from bnlab.classifiers.scores import SCORES
from bnlab.classifiers.sdbn import SDBN
from bnlab.common.bundled import DATA
from bnlab.common.errors import BnlabError
from bnlab.study import downloads
from bnlab.study.study import Study
from bnlab.text.extracts import Subjectivity
from bnlab.text.languages import BUNDLED
from bnlab.text.lexicon import Lexicon
from bnlab.text.priors import lexicon_priors, read_sentiwordnet

PAPER_SIZES = (10, 20, 30, 50, 100)
LOPSIDED = 0.8  # where one class has more than this share, accuracy says little about a model


class SdbnExperiments:
    """The experiments of Orimaye, Pang and Setiawan (2016), with a study's groups as domains."""

    def __init__(self, study: Study) -> None:
        if not study.groups:
            raise BnlabError(
                "No group of this study has enough posts of two classes to learn from."
            )
        self.study, self.settings = study, study.settings.sdbn

    def __repr__(self) -> str:
        return f"SdbnExperiments({self.study!r})"

    @cached_property
    def domains(self) -> dict[str, Domain]:
        """Each group's distinct texts, with their subjective extracts and their words' priors."""
        return self.study.cached("domains", self._make_domains, self.settings)

    @property
    def sizes(self) -> list[int]:
        """The numbers of words that are tried: the paper's, up to the setting."""
        return [*(size for size in PAPER_SIZES if size < self.settings.words), self.settings.words]

    @cached_property
    def results(self) -> pd.DataFrame:
        """The accuracy of every trial on every split of every domain, as `run_trials` gives it."""
        most = self.settings.words
        others = (NO_PRIORS, PLAIN_K2, TEXT_CLASSIFIER, SVM, MAJORITY)
        trials = [
            *(Trial(model, size) for model in PAPER_MODELS for size in self.sizes),
            *(Trial(model, most) for model in others),
            *(Trial(SDBN_MODEL, most, score) for score in SCORES if score != "bayes"),
            *(Trial(SDBN_MODEL, size, bins=False) for size in self.sizes),
            Trial(NO_PRIORS, most, bins=False),
            Trial(PLAIN_K2, most, bins=False),
            Trial(SDBN_MODEL, most, bins=False, early="words"),
            Trial(SDBN_MODEL, most, early="words"),
            Trial(SDBN_MODEL, most, early="words and bins"),
            Trial(SDBN_MODEL, most, repeats=True),
            Trial(SDBN_MODEL, most, early="words and bins", repeats=True),
        ]
        if self.settings.grid_search:
            trials += [Trial(model, most, tuned=True) for model in PAPER_MODELS]
        protocol = self.settings.splits, self.settings.test_size, self.study.settings.seed
        return self.study.cached(
            "sdbn",
            lambda: run_trials(list(self.domains.values()), trials, *protocol),
            self.settings,
        )

    @cached_property
    def models(self) -> dict[str, SDBN]:
        """Each domain's SDBN, fitted on all its texts: for reading, never for accuracy."""
        return {name: fit_sdbn(one, self.settings.words) for name, one in self.domains.items()}

    def accuracy(self, model: str, **changes: object) -> pd.DataFrame:
        """Domains by splits, in percent: a model's trial, with any of `Trial`'s fields changed."""
        trial = Trial(model, self.settings.words)._asdict() | changes
        rows = self.results[(self.results[list(trial)] == pd.Series(trial)).all(axis=1)]
        table = rows.pivot(index="domain", columns="split", values="accuracy")
        return 100 * table.loc[list(self.domains)]

    @cached_property
    def averaged(self) -> list[str]:
        """The domains that go into means: all but the lopsided ones, if any other is there."""
        balanced = [
            name
            for name, domain in self.domains.items()
            if domain.group.y.value_counts(normalize=True).max() <= LOPSIDED
        ]
        return balanced or list(self.domains)

    def published(self, model: str, words: int = 100, score: str = "bayes") -> pd.Series:
        """The paper's accuracy in percent, for those domains that are the paper's own."""
        assert self.study.settings.texts is not None
        files = self.study.settings.texts.file
        own = [name for name in self.domains if f"download:amazon/{name}" in files]
        quoted = pd.read_csv(DATA / "published" / "orimaye-2016.csv", index_col=[0, 1, 2])
        return quoted.reindex([(model, words, score)])[own].iloc[0].dropna()

    @property
    def _lexicon(self) -> Lexicon:
        """Empty where a study has its own labels and a language with no bundled lexicon."""
        if self.study.settings.labels.lexicon or self.study.corpus.language in BUNDLED:
            return self.study.lexicon
        return Lexicon(frozenset(), frozenset(), "no lexicon")

    def _make_domains(self) -> dict[str, Domain]:
        study, plan = self.study, self.settings
        if plan.priors == "sentiwordnet":
            priors = read_sentiwordnet(downloads.fetch("lexicons/SentiWordNet_3.0.0.txt"))
        else:
            priors = lexicon_priors(self._lexicon)
        if plan.subjectivity == "pang-lee":
            subjectivity = Subjectivity.from_pang_lee(downloads.fetch("amazon/subjectivity.zip"))
        else:
            subjectivity = Subjectivity.from_lexicon(self._lexicon)
        texts, tokens, seed = study.selected["text"], study.corpus.tokens, study.settings.seed
        domains = {
            name: make_domain(group, tokens, texts, priors, subjectivity, plan.max_posts, seed)
            for name, group in study.groups.items()
        }
        for name, domain in domains.items():
            if domain.group.y.nunique() < 2:
                raise BnlabError(
                    f"Without repeated texts, “{name}” has only one class. "
                    "Set cleaning.repeats = true, or leave 9 out of the study's notebooks."
                )
        return domains
