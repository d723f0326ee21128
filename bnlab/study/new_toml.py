"""Writing a study.toml whose comments show what else can be set."""

import json
import re
from typing import Any

from bnlab.study.settings import Settings

# For each key worth showing: what it does, and an example for when the study has no value.
_GUIDE: dict[str, dict[str, tuple[str, object]]] = {
    "votes": {
        "file": ("Roll calls. A path starts from this file's folder.", None),
        "members": ("Names, parties and other details.", "members.csv"),
        "abstentions": ('"missing", or "nay" to count them against.', None),
        "end": ("The last day of ballots to use. `start` is the first.", "2021-09-29"),
    },
    "nominate": {
        "right": ("Any member who is clearly on the right. It tells left from right.", "A name"),
        "min_votes": ("Members with fewer votes are left out, and listed.", None),
    },
    "blocs": {"k": ("How many blocs. Notebook 02 compares the choices.", None)},
    "texts": {
        "file": ("A file, a folder, or a list of files.", None),
        "links": ("A table of which author is which member.", "links.csv"),
        "language": ('"es" and "en" come with a lexicon and stop words.', None),
        "stop_words": ("Your own list, a word a line.", "stop-words.txt"),
        "time_zone": ('The authors\' clock, such as "America/Santiago".', None),
        "unit": ('"post", or "sentence" to split long documents.', None),
        "start": ("The first day of posts to use. `end` is the last.", "2021-07-04"),
        "group": ("A column of groups, to use in place of blocs.", "party"),
        "label": ("A column of your own labels, to use in place of a lexicon.", "sentiment"),
    },
    "cleaning": {
        "retweets": ("Drop retweets.", None),
        "repeats": ("Drop a text that an earlier post has.", None),
    },
    "labels": {
        "lexicon": ("Your own opinion words: a table of word and polarity.", "lexicon.csv"),
        "neutral": ('"neutral" is a class of its own; "negative" makes two classes.', None),
    },
    "words": {
        "size": ("How many words each network has: one number, or one for each bloc.", None),
        "keep": ("Words that are always among them.", ["popular", "Chile"]),
    },
    "comparison": {"splits": ("How many times each model is trained and tested.", None)},
}
_OPENING = """\
# A bnlab study. Edit it, then run `bnlab report` or `bnlab lab` in this folder.
# To use a setting that starts with #, remove the #. docs/study-toml.md lists them all."""


def study_toml(entries: dict[str, Any], settings: Settings) -> str:
    """The text of a study file that sets `entries`. Its comments quote the other `settings`."""
    values = settings.model_dump()
    sections = {name: keys for name, keys in entries.items() if isinstance(keys, dict)}
    lines = [_OPENING, "", *(_line(key, entries[key]) for key in entries if key not in sections)]
    for section in _GUIDE | sections:
        needs = "votes" if section in ("votes", "nominate", "blocs") else "texts"
        if values[needs] is None and section not in sections:
            continue
        guide, chosen = _GUIDE.get(section, {}), sections.get(section, {})
        lines += ["", f"[{section}]"]
        for key in guide | chosen:
            meaning, example = guide.get(key, ("", None))
            comment = f"  # {meaning}" if meaning else ""
            if key in chosen:
                lines.append(_line(key, chosen[key]) + comment)
            else:
                value = values[section][key]
                lines.append(f"# {_line(key, example if value in (None, ()) else value)}{comment}")
    return "\n".join(lines) + "\n"


def _line(key: object, value: object) -> str:
    name = key if re.fullmatch("[A-Za-z0-9_]+", str(key)) else _value(str(key))
    return f"{name} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(_line(*entry) for entry in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    # JSON's numbers, truth values and strings are TOML's too, but for the one character DEL.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")
