"""Simulated Spanish posts with planted word links, and the noise that cleaning must remove.

A post is a bag of words, not a sentence. Words are drawn independently, more of them in a long
post; then each planted link adds its second word to some of the posts that hold its first.
"""

import random
import tomllib
from typing import Any

import numpy as np
import pandas as pd

from bnlab.common.bundled import DATA
from bnlab.study.simulation.chamber import true_members

POSTS = {"left": 17_192, "centre": 14_502, "right": 6_120}
SHARE_OF_POSITIVE_TONE = {"left": 0.42, "centre": 0.5, "right": 0.38}
LINK_STRENGTH = 0.3
FIRST_DAY, N_DAYS = "2021-07-04", 116
# Posts in each hour of the day, relative to one another.
DAILY_RHYTHM = np.array(
    [4, 2, 1, 1, 1, 1, 2, 4, 7, 10, 12, 13, 13, 11, 10, 11, 12, 12, 11, 11, 11, 11, 9, 6]
)


def _words() -> dict[str, Any]:
    return tomllib.loads((DATA / "simulated-posts.toml").read_text(encoding="utf-8"))


def planted_links() -> dict[str, list[tuple[str, str]]]:
    """The pairs of words that truly go together in each bloc."""
    blocs = _words()["blocs"]
    return {
        bloc: [(first, second) for first, second in blocs[bloc]["links"] + blocs["shared"]["links"]]
        for bloc in POSTS
    }


def simulate_posts(seed: int = 0) -> pd.DataFrame:
    """37,814 posts: author, time and text."""
    members, words = true_members(seed).dropna(subset="handle"), _words()
    generator = np.random.default_rng([seed, 3])
    writer = _Writer(words, seed)
    frames = []
    for bloc, n_posts in POSTS.items():
        handles = members.loc[members["bloc"] == bloc, "handle"].to_numpy()
        authors = generator.choice(handles, n_posts, p=generator.dirichlet([3] * len(handles)))
        texts = [writer.post(bag) for bag in _draw_bags(words, bloc, generator)]
        times = _draw_times(n_posts, generator)
        frames.append(pd.DataFrame({"author": authors, "time": times, "text": texts}))
    return pd.concat(frames).sort_values("time", kind="stable", ignore_index=True)


def _draw_bags(words: dict[str, Any], bloc: str, generator: np.random.Generator) -> list[list[str]]:
    n_posts = POSTS[bloc]
    length = generator.gamma(6, 1 / 6, n_posts)
    positive_tone = generator.random(n_posts) < SHARE_OF_POSITIVE_TONE[bloc]
    rates: dict[str, Any] = dict.fromkeys(words["rare"].split(), 0.004)
    # Topics lean a little to one tone, so that more than opinion words says something of a label.
    for rank, word in enumerate(words["common"].split()):
        lean = generator.normal(0, 0.25)
        rates[word] = 1.3 / (rank + 10) * np.exp(np.where(positive_tone, lean, -lean))
    for rank, word in enumerate(words["blocs"][bloc]["words"].split()):
        rates[word] = 0.8 / (rank + 20)
    for tone, in_tone in (("positive", positive_tone), ("negative", ~positive_tone)):
        for rank, word in enumerate(words[tone].split()):
            rates[word] = 1 / (rank + 3) * np.where(in_tone, 0.35, 0.04)

    present = {word: generator.random(n_posts) < rate * length for word, rate in rates.items()}
    for first, second in planted_links()[bloc]:
        present[second] |= present[first] & (generator.random(n_posts) < LINK_STRENGTH)
    bags: list[list[str]] = [[] for _ in range(n_posts)]
    for word, in_post in present.items():
        for row in np.flatnonzero(in_post).tolist():
            bags[row].append(word)
    return bags


def _draw_times(n_posts: int, generator: np.random.Generator) -> pd.DatetimeIndex:
    days = pd.date_range(FIRST_DAY, periods=N_DAYS)
    busy = np.where(days.day_of_week < 5, 1, 0.5) * np.random.default_rng(0).gamma(8, size=N_DAYS)
    day = generator.choice(N_DAYS, n_posts, p=busy / busy.sum())
    hour = generator.choice(24, n_posts, p=DAILY_RHYTHM / DAILY_RHYTHM.sum())
    local = days[day] + pd.to_timedelta(hour * 3600 + generator.integers(0, 3600, n_posts), "s")
    return local.tz_localize("America/Santiago", nonexistent="shift_forward")


class _Writer:
    """Turns a bag of words into a post as people type them."""

    def __init__(self, words: dict[str, Any], seed: int) -> None:
        self._random = random.Random(seed)
        self._function_words = words["function_words"].split()
        self._english = words["english"]
        self._last = ""

    def post(self, bag: list[str]) -> str:
        kind = self._random.random()
        if kind < 0.01:
            return " ".join(self._random.sample(self._english, 2)) + f" ({int(kind * 1e6)})"
        if kind < 0.03 and self._last:
            return self._last if kind < 0.015 else f"RT @simulado_001: {self._last}"
        self._random.shuffle(bag)
        joints = self._random.choices(self._function_words, k=len(bag))
        text = " ".join(
            f"{joint} {self._typed(word)}" for joint, word in zip(joints, bag, strict=True)
        )
        self._last = text[:1].upper() + text[1:] + self._ending()
        return self._last

    def _typed(self, word: str) -> str:
        slip = self._random.random()
        if slip > 0.012:
            return word
        if slip > 0.006:
            return word.upper()
        if slip > 0.003 or len(word) < 8:
            return word + word[-1] * 3
        at = self._random.randrange(2, len(word) - 2)
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]

    def _ending(self) -> str:
        number = self._random.randrange(1, 156)
        endings = [
            ".",
            "!!",
            f", {number}% 👏",
            " #ConvenciónSimulada",
            f" @simulado_{number:03}",
            f". https://example.org/{number}",
        ]
        return self._random.choice(endings)
