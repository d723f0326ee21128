"""Who the members are: their ids, names and parties, from the votes or from a table of details."""

import re
from itertools import product

import pandas as pd

from bnlab.common.columns import (
    as_names,
    column_keys,
    columns_called,
    counted,
    find_column,
    in_one_spelling,
    listing,
)
from bnlab.common.errors import BnlabError
from bnlab.common.folding import fold

IDS = column_keys(
    "icpsr icpsr_legis icpsr_id member_id id_member legislator_id id_legislator id_legislador "
    "legislador_id diputado_id id_diputado senador_id id_senador person_id voter_id mp_id mep_id "
    "bioguide_id bioguide id"
)
NAMES = column_keys(
    "name full_name bioname member_name legislator_name voter_name nombre_completo "
    "nombre_armonizado member legislator legislador legisladora candidato candidata diputado "
    "diputada diputado_a senador senadora convencional constituyente parlamentario congresista "
    "miembro deputy senator representative councillor mp mep voter person politician nombre "
    "nombres names members legislators"
)
HANDLES = column_keys(
    "handle twitter twitter_handle twitter_account twitter_url twitter_id x_handle screen_name "
    "username user user_id account account_id author author_id usuario nombre_usuario cuenta "
    "cuenta_twitter autor profile perfil url"
)
_GIVEN_NAMES = column_keys("first_name given_name nombre nombres")
_SURNAMES = column_keys("last_name surname apellido apellidos apellido_paterno apellido_materno")
_PARTIES = column_keys(
    "party party_name partido partido_politico party_code conglomerado coalition coalicion "
    "bancada pacto lista list faction caucus group grupo"
)
_OTHER_DETAILS = column_keys(
    "state state_abbrev state_icpsr icpsr_state district district_code cd constituency region "
    "province estado distrito circunscripcion provincia comuna sex gender female male woman sexo "
    "genero mujer age edad born term terms seat incumbent bloc bloque cluster class"
)
DETAILS = frozenset(IDS + NAMES + HANDLES + _GIVEN_NAMES + _SURNAMES + _PARTIES + _OTHER_DETAILS)
_VOTEVIEW_PARTIES = {"100": "Democrat", "200": "Republican", "328": "Independent"}
_PROFILE = re.compile(
    r"^(?:https?://)?(?:\w+\.)?(?:twitter\.com|x\.com|facebook\.com|instagram\.com|threads\.net"
    r"|tiktok\.com|bsky\.app/profile)/(?:#!/)?([^/?#]+).*"
)


def person_key(name: str) -> str:
    """What two spellings of a name, handle or id share.

    "Zúñiga, Arturo" is "arturo zuniga", and "https://x.com/Ana" and "@ana" are "ana".
    """
    key = _PROFILE.sub(r"\1", fold(name).replace("ñ", "n").replace("’", "'").strip())
    surname, _, given = key.removeprefix("@").removesuffix(".txt").partition(",")
    key = " ".join(f"{given} {surname}".split())
    return key.lstrip("0") or key if key.isdigit() else key


def names_of(table: pd.DataFrame) -> pd.Series | None:
    """Each row's name, put together where the table has the surname apart."""
    given, surnames = columns_called(table, _GIVEN_NAMES)[:1], columns_called(table, _SURNAMES)
    name = find_column(table, NAMES)
    if surnames and name in (None, *given):
        parts = [as_names(table[column]).fillna("") for column in given + surnames]
        return as_names(parts[0].str.cat(parts[1:], sep=" ") if parts[1:] else parts[0])
    return None if name is None else as_names(table[name])


def add_details(members: pd.DataFrame, table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The members with the columns of `table`, joined on whichever column identifies most."""
    table = table.apply(as_names)
    own, theirs = _shared_keys(members, table)
    found = own.notna() & own.isin(theirs)
    if not found.any():
        raise BnlabError(
            "No column of the members table holds the members of the votes "
            f"({listing(members.index, 3)}). Give it a column with the same ids or names."
        )
    if len(absent := members.index[~found]):
        notes.append(
            f"The members table lacks {counted(len(absent), 'member')}: {listing(absent, 5)}."
        )
    by_key = table.groupby(theirs.where(theirs.isin(own)).to_numpy())
    if id_column := find_column(table, IDS):
        people = by_key[id_column].nunique()
        if people.max() > 1:
            raise BnlabError(
                f"The members table has several people called {people.idxmax()!r}. "
                "Remove those who are not in the votes, or give the votes a column of ids."
            )
    if len(repeated := by_key.size().loc[lambda rows: rows > 1].index):
        notes.append(f"The members table repeats {listing(repeated, 5)}; the last row counts.")
    rows = by_key.last().reindex(own).set_axis(members.index)
    columns = list(dict.fromkeys([*members.columns, *rows.columns]))
    return rows.combine_first(members).loc[members.index, columns]


def _shared_keys(members: pd.DataFrame, table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The column of each table that has most people in common with the other, as keys."""
    own = [
        members.index.to_series(),
        *(members[name] for name in columns_called(members, IDS + NAMES)),
    ]
    known = [table[name] for name in columns_called(table, IDS + NAMES)]
    if (names := names_of(table)) is not None:
        known.append(names)
    # A column of row numbers or districts can equal some ids by chance, so it counts for less.
    theirs = [*((cells, 2) for cells in known), *((table[name], 1) for name in table)]
    own = [cells.map(person_key, na_action="ignore") for cells in own]
    theirs = [(cells.map(person_key, na_action="ignore"), weight) for cells, weight in theirs]
    left, (right, _) = max(
        product(own, theirs),
        key=lambda pair: len(set(pair[0].dropna()) & set(pair[1][0].dropna())) * pair[1][1],
    )
    return left, right


def describe(members: pd.DataFrame) -> pd.DataFrame:
    """The members with a column `name`, and `party` where some column gives it."""
    names, ids = names_of(members), members.index.to_series()
    first = {"name": ids if names is None else names.fillna(ids)}
    if party := find_column(members.dropna(axis="columns", how="all"), _PARTIES):
        voteview = columns_called(members, ("icpsr", "icpsrlegis"))
        first["party"] = in_one_spelling(members[party]).replace(
            _VOTEVIEW_PARTIES if voteview else {}
        )
    others = members.drop(columns=columns_called(members, [*first, ""]))
    return pd.concat([pd.DataFrame(first), others], axis="columns").rename_axis("member")
