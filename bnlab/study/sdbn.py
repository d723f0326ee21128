"""The [sdbn] section of study.toml."""

from typing import Literal

from pydantic import Field

from bnlab.study.section import Section


class SdbnSettings(Section):
    """The second paper's experiments. The defaults need no download, and take a few seconds."""

    priors: Literal["lexicon", "sentiwordnet"] = "lexicon"
    subjectivity: Literal["lexicon", "pang-lee"] = "lexicon"
    words: int = Field(default=100, ge=2, le=5000)
    splits: int = Field(default=3, ge=2, le=1000)
    test_size: float = Field(default=0.4, gt=0, lt=1)
    max_posts: int = Field(default=2000, ge=30)
    grid_search: bool = False
