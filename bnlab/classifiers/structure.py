"""Which features depend on which."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

NO_PARENT = -1


@dataclass(frozen=True)
class Structure:
    """A family in each row of `members`: a child, then its parents, padded with `NO_PARENT`.

    The class is a further parent of every child. A feature that is no child is left out.
    """

    members: np.ndarray

    @classmethod
    def naive(cls, n_features: int) -> "Structure":
        """Every feature, and no edge."""
        return cls(np.arange(n_features, dtype=np.int32)[:, None].copy())

    @classmethod
    def from_tree(cls, parents: np.ndarray) -> "Structure":
        """A tree or forest, from each feature's parent."""
        return cls(np.column_stack([np.arange(len(parents)), parents]).astype(np.int32))

    @classmethod
    def from_parents(cls, parents: Mapping[int, Sequence[int]]) -> "Structure":
        """Any acyclic graph, from the parents of each feature in it."""
        width = 1 + max(map(len, parents.values()), default=0)
        members = np.full((len(parents), width), NO_PARENT, dtype=np.int32)
        for family, child in zip(members, sorted(parents), strict=True):
            family[: 1 + len(parents[child])] = [child, *parents[child]]
        return cls(members)

    @classmethod
    def from_groups(cls, groups: Iterable[Sequence[int]]) -> "Structure":
        """Independent groups of joined features: each depends on those before it in its group."""
        return cls.from_parents(
            {child: group[:place] for group in groups for place, child in enumerate(group)}
        )

    @property
    def children(self) -> np.ndarray:
        return self.members[:, 0]

    @property
    def edges(self) -> np.ndarray:
        """(parent, child) in each row."""
        family, place = np.nonzero(self.members[:, 1:] != NO_PARENT)
        return np.column_stack([self.members[family, place + 1], self.children[family]])

    @property
    def is_forest(self) -> bool:
        return bool((self.members[:, 2:] == NO_PARENT).all())

    def leaves_first(self) -> np.ndarray:
        """The families, in an order in which each comes before those of its parents."""
        # The spare last place is where NO_PARENT points.
        depth = np.zeros(self.members.max(initial=0) + 2, dtype=int)
        while True:
            below_parents = 1 + depth[self.members[:, 1:]].max(axis=1, initial=0)
            if np.array_equal(below_parents, depth[self.children]):
                return np.argsort(-below_parents, kind="stable")
            depth[self.children] = below_parents
