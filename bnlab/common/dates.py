"""Dates and times in their common spellings."""

import re
import warnings
import zoneinfo
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bnlab.common.columns import as_names
from bnlab.common.errors import BnlabError

DateOrder = Literal["dmy", "mdy"]

_YEAR_LAST = r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})\b,?"
# What the parser does not know: Spanish, and the words between a date and its time.
_REWORDINGS = {
    r"\b(lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo|del?|a las|at)\b,?": "",
    r"\bene(ro)?\b": "jan", r"\bfebrero\b": "feb", r"\bmarzo\b": "mar", r"\babr(il)?\b": "apr",
    r"\bmayo\b": "may", r"\bjunio\b": "jun", r"\bjulio\b": "jul", r"\bago(sto)?\b": "aug",
    r"\bsep?tiembre\b": "sep", r"\boctubre\b": "oct", r"\bnoviembre\b": "nov",
    r"\bdic(iembre)?\b": "dec", r"\b([ap])\.\s?m\.": r"\1m", "·": "", r"\s+": " ",
}  # fmt: skip
_TWITTER = "%a %b %d %H:%M:%S +0000 %Y"
_TIMES = "datetime64[us, UTC]"


def parse_times(
    cells: pd.Series, time_zone: str = "UTC", order: DateOrder | None = None, section: str = "texts"
) -> pd.Series:
    """Cells as times in `time_zone`, or NaT where unreadable.

    A time that names no zone is taken to be in `time_zone`. The whole column decides whether
    01/02/2024 has its day or its month first; where it cannot, `order` must, and the error names
    that setting in the study's `section`.
    """
    try:
        zone = zoneinfo.ZoneInfo(time_zone)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise BnlabError(
            f'{time_zone!r} is not a time zone. Use an IANA name, such as "America/Santiago".'
        ) from None
    if order not in (None, "dmy", "mdy"):
        raise BnlabError(f'date_order is "dmy" or "mdy", not {order!r}.')
    if pd.api.types.is_datetime64_any_dtype(cells):
        return _in_utc(cells, zone).dt.tz_convert(zone)
    text = as_names(cells).loc[lambda names: names.str.contains(r"\d")]  # pandas would read "now".
    numeric = text.str.fullmatch(r"\d+([.,]\d+)?([eE]\+?\d+)?")
    numbers = _from_numbers(text[numeric].str.replace(",", ".").astype(float), zone)
    words = _from_words(_year_first(text[~numeric], order, section), zone)
    return pd.concat([numbers, words]).reindex(cells.index).dt.tz_convert(zone)


def _in_utc(times: pd.Series, zone: zoneinfo.ZoneInfo) -> pd.Series:
    if times.dt.tz is None:
        # An hour that the clocks repeat is taken as the first, and one that they skip as the next.
        times = times.dt.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    return times.dt.tz_convert("UTC").astype(_TIMES)


def _from_numbers(numbers: pd.Series, zone: zoneinfo.ZoneInfo) -> pd.Series:
    """Excel's days, 20210704, and Unix time in any unit: their sizes do not overlap."""
    excel = pd.to_datetime(numbers[numbers.between(25_569, 73_050)], unit="D", origin="1899-12-30")
    digits = numbers[numbers.between(17e6, 21e6)].astype(int).astype(str)
    parts = [excel.dt.round("s"), pd.to_datetime(digits, format="%Y%m%d", errors="coerce")]
    for per_second in (1, 1e3, 1e6, 1e9):
        seconds = numbers / per_second
        parts.append(pd.to_datetime(seconds[seconds.between(1e8, 4e9)], unit="s", utc=True))
    return pd.concat([_in_utc(part, zone) for part in parts])


def _year_first(text: pd.Series, order: DateOrder | None, section: str) -> pd.Series:
    """Rewrite 31/12/2021 and 12/31/21 as 2021-12-31."""
    dates = text[text.str.contains(re.sub(r"\((?!\?)", "(?:", _YEAR_LAST))]
    if dates.empty:
        return text
    first, second = (
        dates.str.replace(_YEAR_LAST + ".*", part, regex=True).astype(int)
        for part in (r"\1", r"\2")
    )
    shown = {"dmy": dates[first > 12], "mdy": dates[second > 12]}
    possible = [name for name, proof in shown.items() if len(proof)]
    if len(possible) == 2:
        raise BnlabError(
            f"The dates mix two orders: {shown['dmy'].iloc[0]!r} has its day first and "
            f"{shown['mdy'].iloc[0]!r} its month. Write them one way, best as 2021-12-31."
        )
    if order and possible and possible != [order]:
        example = shown[possible[0]].iloc[0]
        raise BnlabError(
            f'{section}.date_order is "{order}", but {example!r} is not in that order.'
        )
    if not (order or possible) and (first != second).any():
        raise BnlabError(
            f"The date {dates[first != second].iloc[0]!r} could have its day or its month first. "
            f'Set {section}.date_order to "dmy" or "mdy".'
        )
    layout = r"\3-\2-\1" if "dmy" in (order, *possible) else r"\3-\1-\2"
    dates = dates.str.replace(_YEAR_LAST, layout, regex=True)
    dates = dates.str.replace(r"^([0-6]\d-)", r"20\1", regex=True)
    dates = dates.str.replace(r"^([7-9]\d-)", r"19\1", regex=True)
    return pd.concat([text.drop(dates.index), dates])


def _from_words(text: pd.Series, zone: zoneinfo.ZoneInfo) -> pd.Series:
    """Twitter's spelling and ISO 8601 have fast parsers. Any other is read once for each value."""
    parsed = pc.strptime(pa.array(text), _TWITTER, "us", error_is_null=True)
    tweeted = parsed.to_pandas().set_axis(text.index).dt.tz_localize("UTC").dropna()
    text = text.drop(tweeted.index)
    text = text.str.replace(r"(\d) (UTC|GMT)$", r"\1Z", regex=True)
    zoned = text.str.contains(r":\d\d(?:\.\d+)? ?(?:Z|[+-]\d\d(?::?\d\d)?)$")
    times = pd.concat(
        _in_utc(
            pd.to_datetime(text[zoned == utc], format="ISO8601", errors="coerce", utc=utc), zone
        )
        for utc in (True, False)
    )
    rest = text[times.index[times.isna()]].str.lower()
    for pattern, english in _REWORDINGS.items():
        rest = rest.str.replace(pattern, english, regex=True)
    rest = rest.str.strip().str.upper()
    one_by_one = {spelling: _parse_one(spelling, zone) for spelling in rest.unique()}
    return pd.concat([tweeted, times.dropna(), rest.map(one_by_one).astype(_TIMES)])


def _parse_one(spelling: str, zone: zoneinfo.ZoneInfo) -> pd.Timestamp | None:
    # Without a year, or with only digits in an unknown order, the parser would guess.
    if not re.search(r"\d{4}|\d\d?[- ][A-Z]{3}[- ]\d\d\b", spelling) or re.search(
        r"\b\d\d?[-/.]\d\d?[-/.]\d{4}", spelling
    ):
        return None
    try:
        with warnings.catch_warnings(action="error"):  # It only warns of a zone that it ignores.
            time = pd.Timestamp(spelling)
    except (ValueError, OverflowError, Warning):
        return None
    if time.tz is None:
        time = time.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    return time.tz_convert("UTC")
