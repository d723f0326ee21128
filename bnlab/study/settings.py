"""What study.toml may hold. docs/study-toml.md describes each key."""

import datetime
import zoneinfo
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, field_validator, model_validator

from bnlab.analysis.comparison import PAPER_MODELS
from bnlab.study.sdbn import SdbnSettings
from bnlab.study.section import Section
from bnlab.text.cleaning import Cleaning


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


# Ids and vote codes may be typed as numbers, and a list of one may be typed without brackets.
Name = Annotated[str, BeforeValidator(_as_text)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]
NotebookNumber = Annotated[int, Field(ge=1, le=9)]
MODELS = (
    *PAPER_MODELS,
    "ChowLiuMultinet",
    "AODE",
    "KDB",
    "K2Network",
    "SupportedTAN",
    "TextClassifier",
)


class VoteSettings(Section):
    file: str
    members: str | None = None
    yea: Names = ()
    nay: Names = ()
    abstain: Names = ()
    missing: Names = ()
    abstentions: Literal["missing", "nay"] = "missing"
    start: datetime.date | None = None
    end: datetime.date | None = None
    dates: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    member: str | None = None
    ballot: str | None = None
    vote: str | None = None
    rows: Literal["members", "ballots"] | None = None


class NominateSettings(Section):
    n_dims: PositiveInt = 2
    right: Name | None = None
    min_votes: PositiveInt = 20
    lopsided: float = Field(default=0.025, ge=0, lt=0.5)


class BlocSettings(Section):
    k: PositiveInt = 3
    n_dims: PositiveInt = 1


class TextSettings(Section):
    file: Names = Field(min_length=1)
    links: str | None = None
    language: str
    stop_words: str | None = None
    time_zone: str = "UTC"
    date_order: Literal["dmy", "mdy"] | None = None
    unit: Literal["post", "sentence"] = "post"
    start: datetime.date | None = None
    end: datetime.date | None = None
    text: str | None = None
    author: str | None = None
    time: str | None = None
    id: str | None = None
    group: str | None = None
    label: str | None = None

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            zoneinfo.ZoneInfo(name)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError('use an IANA time zone, such as "America/Santiago"') from None
        return name


class LabelSettings(Section):
    lexicon: Names = ()
    neutral: Literal["neutral", "negative"] = "neutral"
    negation: bool = False
    threshold: float = Field(default=0.1, gt=0, lt=1)
    names: dict[str, str] = Field(default_factory=dict)


class WordSettings(Section):
    size: Annotated[tuple[Annotated[int, Field(ge=2)], ...], BeforeValidator(_as_list)] = Field(
        default=(133,), min_length=1
    )
    keep: Names = ()
    rank: Literal["frequency", "information_gain"] = "frequency"
    weighting: Literal["presence", "tfidf"] = "presence"


class EvolutionSettings(Section):
    mu: PositiveInt = 10
    lam: PositiveInt = 20
    n_iter: PositiveInt = 1000
    sigma: float = Field(default=0.15, gt=0)
    selection: Literal["comma", "plus"] = "comma"

    @model_validator(mode="after")
    def _enough_children(self) -> Self:
        if self.selection == "comma" and self.mu >= self.lam:
            raise ValueError('comma selection needs mu < lam: raise lam, or set selection = "plus"')
        return self


class ComparisonSettings(Section):
    models: tuple[str, ...] = (*PAPER_MODELS, "SupportedTAN", "TextClassifier")
    splits: int = Field(default=10, ge=2, le=1000)
    test_size: float = Field(default=0.3, gt=0, lt=1)
    by_author: bool = False
    max_posts: int = Field(default=100_000, ge=30)

    @field_validator("models")
    @classmethod
    def _known_models(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not set(names) <= set(MODELS):
            raise ValueError(f"choose from {', '.join(MODELS)}")
        return names


class Settings(Section):
    """One study.toml, checked."""

    format: Literal[1] = 1
    based_on: str | None = None
    title: str = "Untitled study"
    description: str = ""
    credits: Names = ()
    simulated: bool = False
    seed: int = Field(default=0, ge=0, lt=2**31)
    notebooks: tuple[NotebookNumber, ...] = tuple(range(1, 10))
    votes: VoteSettings | None = None
    nominate: NominateSettings = NominateSettings()
    blocs: BlocSettings = BlocSettings()
    texts: TextSettings | None = None
    cleaning: Cleaning = Cleaning()
    labels: LabelSettings = LabelSettings()
    words: WordSettings = WordSettings()
    evolution: EvolutionSettings = EvolutionSettings()
    comparison: ComparisonSettings = ComparisonSettings()
    sdbn: SdbnSettings = SdbnSettings()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.votes is None and self.texts is None:
            raise ValueError("a study needs a [votes] section, a [texts] section, or both")
        if self.blocs.n_dims > self.nominate.n_dims:
            raise ValueError("blocs.n_dims cannot be more than nominate.n_dims")
        return self
