"""A study: the names of its stages' results, computed on demand."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from bnlab.common.errors import BnlabError
from bnlab.common.tables import Source
from bnlab.study import stages
from bnlab.study.cache import remember
from bnlab.study.join import Join, join_authors
from bnlab.study.settings import Settings, TextSettings
from bnlab.study.sources import SIMULATIONS, Sources
from bnlab.study.study_file import find_study, read_settings
from bnlab.text.corpus import Corpus, clean_posts
from bnlab.text.lexicon import Lexicon, load_lexicon
from bnlab.text.read import Texts, load_texts
from bnlab.text.sentiment import score_corpus
from bnlab.votes.blocs import find_blocs
from bnlab.votes.nominate import WNominate
from bnlab.votes.orientation import OrientationWarning
from bnlab.votes.read import RollCalls, load_votes

if TYPE_CHECKING:
    from bnlab.analysis.group import Group
    from bnlab.analysis.networks import GroupNetworks

Result = TypeVar("Result")

# The sections of study.toml that each run of stages depends on.
_BLOCS = ("votes", "nominate", "blocs")
_CORPUS = (*_BLOCS, "texts", "cleaning")
_GROUPS = (*_CORPUS, "labels", "words")
FILE_KEYS = ("file", "members", "dates", "links", "stop_words", "lexicon")


def open_study(
    study: str | Path | None = None,
    *,
    votes: Source | None = None,
    members: Source | None = None,
    texts: Source | None = None,
    links: Source | None = None,
    settings: dict[str, Any] | None = None,
) -> Study:
    """Open a built-in study by its name, or your own by the path of its study.toml or folder.

    `votes`, `members`, `texts` and `links` are files or data frames that take the place of the
    study's own, and `settings` changes any key: `settings={"blocs": {"k": 2}}`. With votes or
    texts and no `study` they make a new study. With nothing at all, this opens the demo.
    """
    changes, frames = copy.deepcopy(settings or {}), {}
    for section, key, table in (
        ("votes", "file", votes),
        ("votes", "members", members),
        ("texts", "file", texts),
        ("texts", "links", links),
    ):
        if isinstance(table, pd.DataFrame):
            name = f"data frame for {section}.{key}"
            frames[name] = table.copy()
            changes.setdefault(section, {})[key] = name
        elif table is not None:
            changes.setdefault(section, {})[key] = str(Path(table).expanduser().resolve())
    if study is None and (votes is not None or texts is not None):
        return Study(read_settings(None, changes), Path.cwd(), frames)
    path = find_study(study or "demo")
    return Study(read_settings(path, changes), path.parent, frames)


class Study:
    """Votes, texts and settings. Each result is computed when first used, and cached on disk."""

    def __init__(
        self, settings: Settings, folder: Path, frames: dict[str, pd.DataFrame] | None = None
    ) -> None:
        self.settings = settings
        self._sources = Sources(folder, settings.seed, frames or {})
        if any(name in SIMULATIONS for name in self._inputs(_GROUPS)):
            self.settings = settings.model_copy(update={"simulated": True})

    def __repr__(self) -> str:
        return f"Study({self.settings.title!r})"

    @cached_property
    def roll_calls(self) -> RollCalls:
        """The votes, the members, and how the file was read."""
        if self.settings.votes is None:
            raise BnlabError("This study has no votes. Add a [votes] section to its study.toml.")
        options = self.settings.votes.model_dump()
        file, members, dates = (options.pop(key) for key in ("file", "members", "dates"))
        return self._stage(
            "roll_calls",
            ("votes",),
            lambda: load_votes(
                self._open(file), members=self._open(members), dates=self._open(dates), **options
            ),
        )

    @property
    def votes(self) -> pd.DataFrame:
        """Members by ballots: 1 yea, 0 nay, NaN."""
        return self.roll_calls.votes

    @property
    def members(self) -> pd.DataFrame:
        return self.roll_calls.members

    @cached_property
    def fit(self) -> WNominate:
        """W-NOMINATE, fitted to the votes."""
        return self._stage(
            "fit",
            ("votes", "nominate"),
            lambda: stages.fit_positions(self.roll_calls, self.settings.nominate),
        )

    @cached_property
    def blocs(self) -> pd.Series:
        """Each member's bloc."""
        # The notebooks say how to orient the blocs, in a sentence that the report shows too.
        with warnings.catch_warnings(action="ignore", category=OrientationWarning):
            return find_blocs(self.fit.coordinates_, **self.settings.blocs.model_dump())

    @cached_property
    def texts(self) -> Texts:
        """Every post in the files, and how they were read."""
        settings = self._text_settings

        def read() -> Texts:
            elsewhere = {"file", "links", "language", "stop_words", "unit", "start", "end"}
            texts = load_texts(self._open(*settings.file), **settings.model_dump(exclude=elsewhere))
            if settings.unit == "sentence":
                return replace(texts, posts=stages.split_sentences(texts.posts))
            return texts

        return self._stage("texts", ("texts",), read)

    @cached_property
    def join(self) -> Join | None:
        """Which member each author is. None where groups do not come from the votes."""
        if self.settings.votes is None or self._text_settings.group:
            return None

        def match() -> Join:
            if "author" not in self.texts.posts:
                raise BnlabError(
                    "The texts have no author column, so they cannot be joined to the votes. "
                    "Name it in texts.author, or name a column of groups in texts.group."
                )
            links = self._open(self._text_settings.links)
            return join_authors(self.texts.posts["author"], self.members, links)

        return self._stage("join", ("votes", "texts"), match)

    @property
    def selected(self) -> pd.DataFrame:
        """The posts that go into cleaning: inside the dates, and of some group."""
        return self._selection[0]

    @property
    def posts_left_out(self) -> pd.Series:
        """How many posts of `texts` are not `selected`, by reason."""
        return self._selection[1]

    @cached_property
    def corpus(self) -> Corpus:
        """The selected posts, cleaned."""
        return self._stage(
            "corpus",
            _CORPUS,
            lambda: clean_posts(
                self.selected["text"],
                self._text_settings.language,
                self.settings.cleaning,
                retweets=self.selected.get("retweet"),
                stop_words=self._open(self._text_settings.stop_words),
                keep_words=self.settings.words.keep,
            ),
            self.settings.words.keep,
        )

    @cached_property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self._open(*self.settings.labels.lexicon), self._text_settings.language)

    @cached_property
    def posts(self) -> pd.DataFrame:
        """The posts that cleaning kept, with their group, label and `row` in `corpus.counts`."""
        settings = self.settings.labels

        def label() -> pd.DataFrame:
            posts = self.selected.drop(columns="text")[self.corpus.kept].reset_index(drop=True)
            if "label" in posts:
                posts["label"] = stages.own_labels(posts["label"], settings.names)
            else:
                rule = settings.model_dump(exclude={"lexicon", "names"})
                scores = score_corpus(self.corpus, self.lexicon, **rule)
                posts = posts.join(scores.reset_index(drop=True))
            return stages.assign_groups(posts, self._accounts)

        # The texts are most of a study's memory, so they are copied once and not cached again.
        posts = self._stage("posts", (*_CORPUS, "labels"), label, self.settings.words.keep)
        rows = self.corpus.kept.nonzero()[0][posts["row"]]
        return posts.assign(text=self.selected["text"].array.take(rows))

    @property
    def groups(self) -> dict[str, Group]:
        """Each bloc's posts and words, from left to right."""
        return self._grouping[0]

    @property
    def groups_left_out(self) -> dict[str, str]:
        """The blocs that no model can learn from, each with the reason."""
        return self._grouping[1]

    @cached_property
    def networks(self) -> dict[str, GroupNetworks]:
        """Each bloc's word networks, with the evidence for their edges."""
        from bnlab.analysis.networks import fit_networks

        evolution, seed = self.settings.evolution.model_dump(), self.settings.seed
        return self.cached(
            "networks",
            lambda: {name: fit_networks(one, evolution, seed) for name, one in self.groups.items()},
            evolution,
        )

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """Every model's scores on every split of every bloc, as `compare_models` gives them."""
        from bnlab.study.comparison import compare_groups

        return self.cached(
            "comparison",
            lambda: compare_groups(self.groups, self.settings),
            self.settings.comparison,
            self.settings.evolution,
        )

    def cached(self, name: str, compute: Callable[[], Result], *other_keys: object) -> Result:
        """Cache a result of the votes and groups. `other_keys` are whatever else it depends on."""
        return self._stage(name, _GROUPS, compute, *other_keys)

    def data_hashes(self) -> dict[str, str]:
        """The SHA-256 of each input, by its name in study.toml."""
        return {name: self._sources.hash(name) for name in self._inputs(_GROUPS)}

    @property
    def _text_settings(self) -> TextSettings:
        if self.settings.texts is None:
            raise BnlabError("This study has no texts. Add a [texts] section to its study.toml.")
        return self.settings.texts

    @cached_property
    def _accounts(self) -> pd.DataFrame | None:
        return self.join and stages.group_authors(self.join.pairs, self.members, self.blocs)

    @cached_property
    def _selection(self) -> tuple[pd.DataFrame, pd.Series]:
        return stages.select_posts(self.texts.posts, self._text_settings, self._accounts)

    @cached_property
    def _grouping(self) -> tuple[dict[str, Group], dict[str, str]]:
        language = self._text_settings.language
        return stages.make_groups(self.posts, self.corpus.counts, self.settings.words, language)

    def _open(self, *names: str | None) -> Any:
        given = [name for name in names if name]
        return self._sources.open(*given) if given else None

    def _inputs(self, sections: tuple[str, ...]) -> list[str]:
        values = [
            getattr(getattr(self.settings, section), key, None)
            for section in sections
            if section != "cleaning"  # Its `links` and `stop_words` are switches, not files.
            for key in FILE_KEYS
        ]
        lists = [[value] if isinstance(value, str) else value for value in values if value]
        return [name for names in lists for name in names]

    def _stage(
        self, name: str, sections: tuple[str, ...], compute: Callable[[], Result], *other: object
    ) -> Result:
        inputs = self._inputs(sections)

        def compute_from_the_hashed_files() -> Result:
            result = compute()
            for file in inputs:
                self._sources.check_unchanged(file)
            return result

        settings = [getattr(self.settings, section) for section in (*sections, "seed")]
        hashes = [self._sources.hash(file) for file in inputs]
        return remember((name, settings, hashes, other), compute_from_the_hashed_files)
