"""What each vote code means. Zero is nay in one file and absent in another, so the set decides."""

from collections.abc import Iterable, Mapping

import pandas as pd

from bnlab.common.columns import as_names
from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold

_WORDS = {
    "yea": "yea, yeas, yes, y, aye, yay, for, in favor, in favour, true, paired yea, "
    "announced yea, si, s, a favor, favor, afirmativo, afirmativa, apruebo, aprueba, sim",
    "nay": "nay, nays, no, n, against, false, paired nay, announced nay, "
    "en contra, contra, negativo, negativa, rechazo, rechaza, nao",
    "abstain": "abstain, abstained, abstains, abstention, present, "
    "abstencion, abstenciones, se abstiene, se abstuvo, abstiene, abstenido, abstencao",
    "missing": "absent, absence, not voting, did not vote, no vote, nv, excused, paired, missing, "
    "not a member, ausente, ausencia, pareo, pareado, pareada, no vota, no voto, sin voto, "
    "dispensado, dispensada, inhabilitado, licencia, na, n/a, none, ?, ., -, –, —",
}
WORDS = {word: meaning for meaning, words in _WORDS.items() for word in words.split(", ")}

_ONE_ZERO = {"1": "yea", "0": "nay", "9": "missing"}  # The default of R's rollcall().
_PLUS_MINUS = {"1": "yea", "-1": "nay", "0": "missing"}
VOTEVIEW = {
    **dict.fromkeys("123", "yea"),
    **dict.fromkeys("456", "nay"),
    **dict.fromkeys("78", "abstain"),
    **dict.fromkeys("09", "missing"),
}


def as_codes(cells: pd.Series) -> pd.Series:
    """Cells as codes to look up, without case or accents. NaN where blank."""
    names = as_names(cells)
    spellings = names.dropna().unique()
    return names.map({name: _code(name) for name in spellings})


def table_of_codes(table: pd.DataFrame) -> pd.DataFrame:
    """`as_codes` for every cell at once, which is far faster than a column at a time."""
    codes = as_codes(pd.Series(table.to_numpy(object).ravel(), dtype=object)).to_numpy(object)
    return pd.DataFrame(codes.reshape(table.shape), table.index, table.columns, dtype=object)


def _code(name: str) -> str:
    code = fold(name).replace("−", "-").replace("_", " ")
    try:
        return f"{float(code):.15g}"  # +1, 01 and 1.0E+00 are all 1.
    except ValueError:
        return code.rstrip(".") or code


def given_meanings(**codes: Iterable[object] | str | int) -> dict[str, str]:
    """The meaning of each code in the lists `yea`, `nay`, `abstain` and `missing`."""
    meanings: dict[str, str] = {}
    for meaning, listed in codes.items():
        values = [listed] if isinstance(listed, str | int) else list(listed)
        for code in as_codes(pd.Series(values, dtype=object)).dropna():
            if meanings.setdefault(code, meaning) != meaning:
                raise BnlabError(
                    f"The code {code!r} is in both votes.{meanings[code]} and votes.{meaning}. "
                    "Keep it in one."
                )
    return meanings


def known_meanings(counts: Mapping[str, int], given: Mapping[str, str]) -> dict[str, str]:
    """What is certain of the codes in `counts`: as given, as known words, or by a known scheme."""
    numbers = {code: count for code, count in counts.items() if code.lstrip("-").isdigit()}
    # A number that the user calls missing, such as 99, is no evidence against a scheme.
    sides = {code: given[code] for code in numbers if given.get(code) in ("yea", "nay")}
    scheme = _scheme(
        {code: numbers[code] for code in numbers if code in sides or code not in given}
    )
    if any(scheme.get(code) != side for code, side in sides.items()):
        scheme = {}
    known = {**WORDS, **scheme, **given}
    return {code: known[code] for code in counts if code in known}


def _scheme(counts: Mapping[str, int]) -> Mapping[str, str]:
    codes = set(counts)
    if codes <= set(_ONE_ZERO) and ({"0", "1"} <= codes or codes == {"1"}):
        return _ONE_ZERO
    if codes <= set(_PLUS_MINUS) and {"1", "-1"} <= codes:
        return _PLUS_MINUS
    # In Voteview's scheme 2 to 5 are rare. Where they are common, the scheme is another.
    rare = max(counts.get(code, 0) for code in "2345")
    if {"1", "6"} <= codes <= set(VOTEVIEW) and rare <= min(counts["1"], counts["6"]):
        return VOTEVIEW
    return {}
