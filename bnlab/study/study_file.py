"""Reading a study.toml, with a plain message for each mistake in it."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bnlab.common.bundled import DATA
from bnlab.common.decoding import read_text
from bnlab.common.errors import BnlabError
from bnlab.study.settings import Settings

# What still holds for a study's texts when another file takes their place.
_ABOUT_THE_SOURCE = ("links", "language", "stop_words", "time_zone")


def built_in_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "studies").glob("*.toml"))}


def find_study(name: str | Path) -> Path:
    """The file of a built-in study's name, a study file, or a folder that holds study.toml."""
    built_in = built_in_studies()
    path = Path(name).expanduser()
    if (path / "study.toml").is_file():
        return (path / "study.toml").resolve()
    if name in built_in:
        return built_in[str(name)]
    if path.is_file():
        return path.resolve()
    raise BnlabError(
        f"There is no study {str(name)!r}. Give the path of a study.toml or of its folder, "
        f"or one of: {', '.join(built_in)}."
    )


def read_settings(path: Path | None, changes: dict[str, Any] | None = None) -> Settings:
    """The settings of a study file, with `changes` (shaped like the file) laid over them."""
    entries, source = (_read_toml(path), path.name) if path else ({}, "Settings")
    if "based_on" in entries:
        built_in = built_in_studies()
        base = str(entries["based_on"])
        if base not in built_in:
            raise BnlabError(f"{source}: based_on must be one of: {', '.join(built_in)}.")
        entries = _overlay(_read_toml(built_in[base]), entries)
    try:
        return Settings.model_validate(_overlay(entries, changes or {}))
    except ValidationError as error:
        problems = "\n".join(_explain(problem) for problem in error.errors())
        raise BnlabError(f"{source}: {problems}") from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BnlabError(
            f"{path.name} is not valid TOML: {error}. Text goes in straight quotes, "
            "and a path with backslashes in single ones."
        ) from None


def _overlay(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    if isinstance(own.get("texts"), dict) and "file" in own["texts"]:
        texts = base.get("texts", {})
        base["texts"] = {key: texts[key] for key in _ABOUT_THE_SOURCE if key in texts}
    for key, value in own.items():
        both_sections = isinstance(value, dict) and isinstance(base.get(key), dict)
        base[key] = base[key] | value if both_sections else value
    return base


def allowed_keys(section: str | None = None) -> list[str]:
    """The keys of a section, or of the top level."""
    schema = Settings.model_json_schema()
    if section is not None:
        entry = schema["properties"][section]
        reference = entry.get("anyOf", [entry])[0]["$ref"]
        schema = schema["$defs"][reference.rpartition("/")[2]]
    return list(schema["properties"])


def _explain(problem: Mapping[str, Any]) -> str:
    place = [part for part in problem["loc"] if isinstance(part, str)]
    key = ".".join(place)
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        allowed = allowed_keys(*place[:-1])
        near = difflib.get_close_matches(place[-1].lower(), allowed, n=1)
        hint = f" Did you mean {near[0]}?" if near else ""
        return f"{key} is not a setting.{hint} Allowed there: {', '.join(allowed)}."
    if problem["type"] == "missing":
        return f"{key} is required."
    if problem["type"] in ("model_type", "dataclass_type"):
        return f"{key} must be a section, [{key}], with keys from: {', '.join(allowed_keys(key))}."
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if isinstance(problem["input"], dict):
        return f"[{key}] {reason}." if key else f"{reason}."
    return f"{key} cannot be {problem['input']!r}: {reason}."
