"""The base of every section of study.toml."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Settings that cannot change once read, and that refuse a key they do not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
