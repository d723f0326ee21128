"""One run of the evolution on a group's posts, watched on posts that it never sees."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bnlab.analysis.group import Group
from bnlab.classifiers.evolved_tan import EvolvedTAN
from bnlab.classifiers.tan import TAN


@dataclass(frozen=True, eq=False, repr=False)
class EvolutionRun:
    """A run, or as much of it as is done. Accuracies are fractions.

    Attributes
    ----------
    settings : the keywords of `run_evolution` that were asked for.
    history : `EvolvedTAN.history_`, with its `held_out` column.
    tan, majority : the held-out accuracy of TAN, and of always guessing the commonest class.
    edges : of the best tree. There are none until the run ends.
    """

    group: str
    settings: dict[str, Any]
    history: pd.DataFrame
    tan: float
    majority: float
    edges: list[tuple[str, str]]

    def __repr__(self) -> str:
        return (
            f"EvolutionRun({self.group!r}, {self.generations:,} generations, "
            f"training {self.training:.2%}, held out {self.held_out:.2%})"
        )

    @property
    def generations(self) -> int:
        return int(self.history["generation"].iloc[-1])

    @property
    def training(self) -> float:
        return float(self.history["best_so_far"].iloc[-1])

    @property
    def held_out(self) -> float:
        return float(self.history["held_out"].iloc[-1])

    @property
    def code(self) -> str:
        """The line that repeats this run in a notebook, up to where it stopped."""
        settings = self.settings | {"n_iter": self.generations}
        keywords = ", ".join(f"{name}={value!r}" for name, value in settings.items())
        return f"bnlab.run_evolution(study.groups[{self.group!r}], {keywords})"


def run_evolution(
    group: Group,
    *,
    seed: int = 0,
    watch: Callable[[EvolutionRun], bool | None] | None = None,
    **settings: Any,
) -> EvolutionRun:
    """Evolve a tree on 70% of a group's posts, and follow its accuracy on the other 30%.

    `settings` are `EvolvedTAN`'s: mu, lam, n_iter, sigma, selection. The split is the same for
    every `seed`, so that runs can be compared. `watch` is given the run so far every ten
    generations, and stops it by returning True.
    """
    model = EvolvedTAN(**settings, random_state=seed)
    model.check_settings()
    X_train, X_test, y_train, y_test = group.split()
    tan = TAN().fit(X_train, y_train).score(X_test, y_test)
    majority = float((y_test == y_train.mode()[0]).mean())

    def run(history: pd.DataFrame, edges: list[tuple[str, str]]) -> EvolutionRun:
        return EvolutionRun(group.name, settings | {"seed": seed}, history, tan, majority, edges)

    def callback(history: pd.DataFrame) -> bool | None:
        # A run stopped at its founders could not be repeated: n_iter is at least 1.
        return watch(run(history, [])) if watch and len(history) > 1 else None

    model.fit(X_train, y_train, held_out=(X_test, y_test), callback=callback if watch else None)
    return run(model.history_, model.edges_)
