"""Starting a study from a user's own files: what `bnlab new` does."""

import contextlib
import copy
import os
import tomllib
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from bnlab.common.columns import counted
from bnlab.common.errors import BnlabError
from bnlab.common.tables import Source, read_table
from bnlab.study import stages
from bnlab.study.new_toml import study_toml
from bnlab.study.notebooks import bundled_notebooks, write_notebooks
from bnlab.study.study import FILE_KEYS, Study, open_study
from bnlab.study.study_file import built_in_studies, read_settings
from bnlab.text.languages import BUNDLED, guess_language, language_code
from bnlab.votes.blocs import find_blocs
from bnlab.votes.orientation import HOW_TO_ORIENT, OrientationWarning

# With fewer authors, a bloc's network shows the habits of a few people.
MIN_AUTHORS = 20

Entries = dict[str, Any]  # shaped like study.toml


def create_study(
    folder: str | Path,
    *,
    votes: Source | None = None,
    texts: Source | None = None,
    links: Source | None = None,
    members: Source | None = None,
    right: str | None = None,
    group: str | None = None,
    label: str | None = None,
    language: str | None = None,
    based_on: str | None = None,
    settings: Entries | None = None,
) -> list[str]:
    """Write study.toml and the notebooks into `folder`, and say what was understood of the files.

    `settings` is shaped like study.toml. `based_on` names a built-in study that supplies whatever
    is not given. Files stay where they are, and a data frame is saved in the folder. Nothing is
    overwritten, and an error leaves nothing behind.
    """
    folder = Path(folder).expanduser().resolve()
    _check_free(folder / "study.toml", *(folder / path.name for path in bundled_notebooks()))
    if based_on is not None and based_on not in built_in_studies():
        raise BnlabError(f"A study can be based on one of: {', '.join(built_in_studies())}.")
    if based_on is None and votes is None and texts is None:
        raise BnlabError("A study needs --votes, --texts, or both.")
    if based_on is None and votes is None and any(x is not None for x in (members, links, right)):
        raise BnlabError("--members, --links and --right are about those who vote. Add --votes.")
    if (
        based_on is None
        and texts is None
        and any(x is not None for x in (links, group, label, language))
    ):
        raise BnlabError("--links, --group, --label and --language are about texts. Add --texts.")

    entries: Entries = {"based_on": based_on} if based_on else {"title": folder.name}
    entries |= _with_paths(copy.deepcopy(settings or {}), _absolute)
    tables = {"votes": votes, "members": members, "texts": texts, "links": links}
    for section, key, value in (
        ("nominate", "right", right),
        ("texts", "group", group),
        ("texts", "label", label),
        ("texts", "language", language),
    ):
        if value is not None:
            entries.setdefault(section, {})[key] = value
    sentences = _understand(entries, tables, based_on)

    frames = {}
    for (name, table), section in zip(
        tables.items(), ("votes", "votes", "texts", "texts"), strict=True
    ):
        if isinstance(table, pd.DataFrame):
            frames[folder / f"{name}.csv"] = table
            table = folder / f"{name}.csv"
        if table is not None:
            entries.setdefault(section, {})["file" if name == section else name] = _absolute(table)
    left_out = _write(folder, _with_paths(entries, lambda path: _seen_from(folder, path)), frames)
    written = len(bundled_notebooks()) - len(left_out)
    return [
        *sentences,
        f"Wrote study.toml and {counted(written, 'notebook')} in {folder}.",
        *(f"  {note}" for note in left_out),
        "In that folder, `bnlab report` writes the report and `bnlab lab` opens the notebooks.",
    ]


def parse_assignments(assignments: Iterable[str]) -> Entries:
    """Settings from text such as "blocs.k=2". A key that is given twice gets a list."""
    entries: Entries = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        section, _, key = name.rpartition(".")
        place = entries.setdefault(section, {}) if section else entries
        if not (equals and isinstance(place, dict)):
            raise BnlabError(f"Write a setting as in --set blocs.k=2, not {assignment!r}.")
        with contextlib.suppress(tomllib.TOMLDecodeError):  # Plain text needs no quotes.
            value = tomllib.loads(f"value = {value}")["value"]
        place[key] = [*_as_list(place[key]), *_as_list(value)] if key in place else value
    return entries


def _understand(entries: Entries, tables: dict[str, Any], based_on: str | None) -> list[str]:
    """Read everything, add the language and the number of blocs to `entries`, and describe it."""
    trial = copy.deepcopy(entries)
    guessing = (
        not based_on and tables["texts"] is not None and "language" not in trial.get("texts", {})
    )
    if guessing:
        trial.setdefault("texts", {})["language"] = "und"  # Undetermined: reading needs none.
    study = open_study(based_on, settings=trial, **tables)
    report: dict[str, list[str]] = {}
    if study.settings.votes:
        report["Votes"] = study.roll_calls.reading
    if study.settings.texts:
        language = study.settings.texts.language
        if guessing:
            language = guess_language(study.texts.posts["text"])
            entries.setdefault("texts", {})["language"] = language
        report["Texts"] = [
            *study.texts.reading,
            *_about_absent_columns(study),
            *_about_language(study, language_code(language)),
        ]
        report["Authors" if study.join else "Groups"] = _about_authors(study)
    if study.settings.votes:
        free = not based_on and "k" not in entries.get("blocs", {})
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", OrientationWarning)
            k, report["Blocs"] = _choose_blocs(study, [3, 2] if free else [study.settings.blocs.k])
        advice = [str(one.message) for one in caught if one.category is OrientationWarning]
        report["Blocs"] += dict.fromkeys(
            advice + [HOW_TO_ORIENT] * (not study.settings.nominate.right)
        )
        if free:
            entries.setdefault("blocs", {})["k"] = k
    return [
        line
        for title, lines in report.items()
        for line in (title, *(f"  {line}" for line in lines))
    ]


def _about_absent_columns(study: Study) -> list[str]:
    return [
        f"Found no column of {what}. If there is one, name it in texts.{column}."
        for column, what in (("author", "authors"), ("time", "dates"))
        if column not in study.texts.posts
    ]


def _about_language(study: Study, language: str) -> list[str]:
    settings = study.settings
    assert settings.texts
    sentences = [f"The language is {BUNDLED.get(language, repr(language))}."]
    if language not in BUNDLED and not (settings.labels.lexicon or settings.texts.label):
        sentences.append("bnlab has no lexicon for it. The study needs yours, in labels.lexicon.")
    if language not in BUNDLED and not settings.texts.stop_words:
        sentences.append("bnlab has no stop words for it. Give yours in texts.stop_words.")
    if settings.texts.label:
        labels = stages.own_labels(study.texts.posts["label"], settings.labels.names)
        sentences.append(f"Labels: {_tally(labels)}.")
    return sentences


def _about_authors(study: Study) -> list[str]:
    if study.join is None:
        groups = stages.assign_groups(study.selected, None)["group"]
        hint = ["To compare groups, give --votes, or name a column in --group."]
        return [
            f"Texts in each: {_tally(groups)}.",
            *(f"Left out {counted(n, 'text')}: {why}." for why, n in study.posts_left_out.items()),
            *hint * ("group" not in study.selected),
        ]
    unmatched = [
        f"No member is {author!r} ({counted(posts, 'text')})." + (f" Near: {near}." if near else "")
        for author, posts, near in study.join.unmatched.head(10).itertuples(index=False)
    ]
    cure = "A table with a column of authors and one of members, given as --links, joins them."
    if study.join.pairs.empty:
        raise BnlabError("\n".join(["No author of the texts is a member.", *unmatched[:3], cure]))
    return [*study.join.reading, *unmatched, *[cure] * bool(unmatched)]


def _choose_blocs(study: Study, choices: list[int]) -> tuple[int, list[str]]:
    """The first k that leaves every bloc enough authors (members, with no texts), or the last."""
    coordinates = study.fit.coordinates_
    join = study.join if study.settings.texts else None
    people = "author" if join else "member"
    sentences = []
    if unplaced := len(study.votes) - len(coordinates):
        sentences.append(f"Left out {counted(unplaced, 'member')} with too few votes to place.")
    positions = coordinates.iloc[:, 0].round(6).nunique()
    for k in [k for k in choices[:-1] if k <= positions] + choices[-1:]:
        blocs = find_blocs(coordinates, k, study.settings.blocs.n_dims)
        counted_in = blocs
        if join:
            accounts = stages.group_authors(join.pairs, study.members, blocs)
            counted_in = accounts.drop_duplicates(["author", "group"])["group"]
        fewest = counted_in.value_counts().min()
        if fewest >= MIN_AUTHORS or k == choices[-1]:
            break
        sentences.append(
            f"With {k} blocs, one would have {counted(fewest, people)}, under {MIN_AUTHORS}."
        )
    sentences.append(f"Members in the {counted(k, 'bloc')}: {_tally(blocs)}.")
    if join:
        sentences.append(f"Authors in them: {_tally(counted_in)}.")
    return k, sentences


def _tally(values: pd.Series) -> str:
    counts = values.value_counts(sort=False)
    return ", ".join(f"{name} ({count:,})" for name, count in counts.items())


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _with_paths(entries: Entries, change: Callable[[str], str]) -> Entries:
    """`entries`, with `change` applied to every setting that names a file."""
    for keys in entries.values():
        for key in FILE_KEYS:
            if not isinstance(keys, dict) or not isinstance(
                keys.get(key), str | Path | list | tuple
            ):
                continue
            paths = [
                path if str(path).startswith(("download:", "bundled:")) else change(str(path))
                for path in _as_list(keys[key])
            ]
            keys[key] = paths[0] if len(paths) == 1 else paths
    return entries


def _absolute(path: str | Path) -> str:
    return Path(path).expanduser().resolve().as_posix()


def _seen_from(folder: Path, path: str) -> str:
    """A relative path for a file near the study, so that the two can be moved together."""
    near = Path(path).is_relative_to(folder.parent)
    return Path(os.path.relpath(path, folder)).as_posix() if near else path


def _check_free(*paths: Path) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise BnlabError(f"{path} exists, and is never overwritten. Choose another folder.")


def _write(folder: Path, entries: Entries, frames: dict[Path, pd.DataFrame]) -> list[str]:
    """Write everything or nothing. study.toml comes last, since it is what makes a study."""
    _check_free(*frames)
    based_on = entries.get("based_on")
    settings = read_settings(
        built_in_studies()[based_on] if based_on else None, copy.deepcopy(entries)
    )
    file = folder / "study.toml"
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, frame in frames.items():
            read_table(frame).to_csv(path, index=False, encoding="utf-8")
        left_out = write_notebooks(folder, settings)
        file.write_text(study_toml(entries, settings), encoding="utf-8")
    except BaseException:
        with contextlib.suppress(OSError):
            for path in (file, *frames, *(folder / path.name for path in bundled_notebooks())):
                path.unlink(missing_ok=True)
            for path in new_folders:
                path.rmdir()
        raise
    return left_out
