"""Which member each author is. An author is matched exactly or not at all, never by a guess."""

import difflib
from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from bnlab.common.columns import as_names, columns_called, counted, listing
from bnlab.common.errors import BnlabError
from bnlab.common.tables import Source, read_table
from bnlab.votes.read_members import HANDLES, IDS, NAMES, person_key

# Near matches are slow to find, and nobody reads more of them than this.
_MOST_SUGGESTED = 200

Directory = dict[str, list[str]]  # from a name, handle or id to the members that it stands for


@dataclass(frozen=True)
class Join:
    """The authors that are members, and those that are not."""

    pairs: pd.DataFrame  # author, member; a link table can give an author several members
    unmatched: pd.DataFrame  # author, posts, near_matches; the most posts first
    reading: list[str]  # what was understood, in sentences


def join_authors(authors: pd.Series, members: pd.DataFrame, links: Source | None = None) -> Join:
    """Match `authors`, one for each post, to the index of `members`.

    An author is a member's id, name or handle, whatever the case, accents, @ or profile address.
    `links` is a table with a column of members and a column of authors, and comes first.
    """
    posts = authors.value_counts(sort=False)
    posts = posts[posts > 0]
    keys = dict(
        zip(posts.index, as_names(posts.index.to_series()).fillna("").map(person_key), strict=True)
    )
    notes: list[str] = []
    direct = _directory(members)
    linked = (
        {}
        if links is None
        else _linked(read_table(links, notes), direct, set(keys.values()), notes)
    )

    pairs = []
    for author, key in keys.items():
        if key in linked:
            pairs += [(author, member) for member in linked[key]]
        # Beside a link table, a number is an account's id, which may equal some member's by chance.
        elif key in direct and not (linked and key.isdigit()):
            pairs.append((author, _only(direct[key], str(author))))
    matched = pd.DataFrame(pairs, columns=["author", "member"])

    rest = posts.drop(matched["author"].unique()).sort_values(ascending=False, kind="stable")
    near = [
        _near_matches(keys[author], direct | linked, members)
        for author in rest.index[:_MOST_SUGGESTED]
    ]
    unmatched = pd.DataFrame(
        {
            "author": rest.index,
            "posts": rest.to_numpy(),
            "near_matches": near + [""] * (len(rest) - len(near)),
        }
    )
    notes.insert(
        0, f"Matched {len(posts) - len(rest):,} of {counted(len(posts), 'author')} to a member."
    )
    if len(rest):
        notes.append(f"Left out {counted(rest.sum(), 'text')} by authors who match no member.")
    if authors.hasnans:
        notes.append(f"Left out {counted(authors.isna().sum(), 'text')} with no author.")
    return Join(matched, unmatched, notes)


def find_member(name: str, members: pd.DataFrame) -> str:
    """The index label of the member with that id, name or handle."""
    directory, key = _directory(members), person_key(name)
    if len(found := directory.get(key, [])) == 1:
        return found[0]
    if found:
        raise BnlabError(f"{name!r} could be any of the members {listing(found)}. Give that id.")
    near = _near_matches(key, directory, members)
    hint = f"Did you mean: {near}?" if near else f"They look like {listing(members['name'], 3)}."
    raise BnlabError(f"No member has the name, id or handle {name!r}. {hint}")


def _directory(members: pd.DataFrame) -> Directory:
    """Every id, name and handle of the members. One in the index overrides one in a column."""
    directory: Directory = {}
    columns = [members[name] for name in columns_called(members, NAMES + HANDLES + IDS)]
    for cells in [members.index.to_series(), *columns]:
        own = defaultdict(list)
        for member, name in as_names(cells).dropna().items():
            # "Abarca, Damaris" is also written "Abarca Damaris".
            for key in {person_key(name), person_key(name.replace(",", " "))}:
                own[key].append(member)
        directory = own | directory
    return dict(directory)


def _only(candidates: list[str], name: str) -> str:
    if len(candidates) > 1:
        raise BnlabError(
            f"{name!r} could be any of the members {listing(candidates)}. "
            "Say which in a table of links (texts.links), by that id."
        )
    return candidates[0]


def _linked(
    links: pd.DataFrame, direct: Directory, authors: set[str], notes: list[str]
) -> Directory:
    """Read the links through the two columns that name the most members and authors."""
    headings = {person_key(name) for name in links}
    if headings & direct.keys() and headings & authors:  # The table has no header.
        links = pd.concat(
            [pd.DataFrame([links.columns], columns=links.columns), links], ignore_index=True
        )
    names = links.apply(as_names)
    keys = names.map(person_key, na_action="ignore")
    known = {name: set(keys[name].dropna()) for name in keys}
    scores = {
        (member, author): (len(known[member] & direct.keys()), len(known[author] & authors))
        for member in keys
        for author in keys
        if member != author
    }
    best = max(scores, key=lambda pair: scores[pair][0] * scores[pair][1], default=None)
    if best is None or 0 in scores[best]:
        if any(not key.isdigit() for key in authors & direct.keys()):
            notes.append("The links join none of these authors, and are not used.")
            return {}
        raise BnlabError(
            f"The links need a column of members, such as {listing(list(direct)[:2])}, and one of "
            f"authors, such as {listing(sorted(authors)[:2])}. No two of {listing(links.columns)} "
            "are those. If the texts name their authors in another column, set texts.author."
        )
    member_column, author_column = best
    notes.append(f"The links go from {author_column!r} to the member in {member_column!r}.")
    linked: Directory = {}
    unknown = []
    for row in keys.index[keys[list(best)].notna().all(axis=1)]:
        name, key = names.at[row, member_column], keys.at[row, member_column]
        own = linked.setdefault(keys.at[row, author_column], [])
        if key not in direct:
            unknown.append(name)
        elif (member := _only(direct[key], name)) not in own:
            own.append(member)
    if unknown:
        notes.append(
            f"The links name {counted(len(unknown), 'member')} not in the votes: "
            f"{listing(unknown, 5)}."
        )
    if shared := [key for key in linked if len(linked[key]) > 1 and key in authors]:
        notes.append(
            f"The links give several members for {counted(len(shared), 'author')}: "
            f"{listing(shared, 3)}."
        )
    return linked


def _near_matches(key: str, directory: Directory, members: pd.DataFrame) -> str:
    if key.isdigit():
        return ""
    words = set(key.replace("_", " ").split())
    close = [other for other in directory if words and words <= set(other.split())]
    close += difflib.get_close_matches(key, directory, n=3, cutoff=0.7)
    names = [members.at[member, "name"] for other in close for member in directory[other]]
    return "; ".join(list(dict.fromkeys(names))[:3])
