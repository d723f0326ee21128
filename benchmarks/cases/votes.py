"""W-NOMINATE, blocs, the bootstrap and the chamber map."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import rdata
from scipy.special import expit

from benchmarks.harness import SHARED, Case
from bnlab import WNominate, find_blocs, read_votes
from bnlab.views.votes_map import map_markup
from bnlab.votes.blocs import compare_k
from bnlab.votes.bootstrap import bootstrap_positions

Job = Callable[[], object]


def convention() -> pd.DataFrame:
    return read_votes(SHARED / "reference" / "wnominate" / "convention_votes.csv")


def whole_convention() -> pd.DataFrame:
    codes = rdata.read_rds(SHARED / "data" / "convention-2021" / "emIRT_data_input.rds")["rc"]
    return (codes.to_pandas().replace(0, np.nan) + 1) / 2


def simulated(n_members: int, n_ballots: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    points = random.normal(0, [0.2, 0.3], (n_members, 2))
    points[:, 0] += random.choice([-0.5, 0.5], n_members)
    log_odds = points @ random.normal(0, [6, 3], (n_ballots, 2)).T + random.normal(0, 2, n_ballots)
    votes = pd.DataFrame(random.binomial(1, expit(log_odds)))
    return votes.mask(random.random(votes.shape) < 0.05)


def fitting(load: Callable[..., pd.DataFrame], *size: int) -> Callable[[], Job]:
    return lambda: partial(WNominate(n_dims=2).fit, load(*size))


def after_fit(job: Callable[[WNominate], object], *size: int) -> Callable[[], Job]:
    def prepare() -> Job:
        votes = simulated(*size)
        return partial(
            job, WNominate(right=WNominate(1).fit(votes).coordinates_.idxmax().iloc[0]).fit(votes)
        )

    return prepare


def between_blocs() -> Job:
    fit = WNominate(right="Marinovic, Teresa").fit(convention())
    return partial(bootstrap_positions(fit).between_blocs, find_blocs(fit.coordinates_))


def draw_map(fit: WNominate) -> str:
    return map_markup(fit, fit.coordinates_.index.to_frame(), None)


HOUSE = "WNominate 2-D, simulated 450 x 1,100"
CASES = [
    Case("WNominate 2-D, Convention 154 x 561", fitting(convention), 0.18, ("wnominate", 3.7)),
    Case(
        "WNominate 2-D, Convention 154 x 4,707", fitting(whole_convention), 2.6, ("wnominate", 52)
    ),
    Case(HOUSE, fitting(simulated, 450, 1100), 1.8),
    Case(
        "WNominate 2-D, simulated 4,500 x 1,100",
        fitting(simulated, 4500, 1100),
        ten_times=HOUSE,
        slow=True,
    ),
    Case(
        "WNominate 2-D, simulated 450 x 11,000",
        fitting(simulated, 450, 11_000),
        ten_times=HOUSE,
        slow=True,
    ),
    Case("between_blocs, Convention, 100 refits", between_blocs),
    Case("bootstrap_positions, 100 refits, 100 x 500", after_fit(bootstrap_positions, 100, 500)),
    Case(
        "bootstrap_positions, 100 refits, 450 x 1,100",
        after_fit(bootstrap_positions, 450, 1100),
        slow=True,
    ),
    *(
        Case(f"{name}, {members:,} x {ballots:,}", after_fit(job, members, ballots))
        for name, job in {
            "find_blocs": lambda fit: find_blocs(fit.coordinates_),
            "compare_k": lambda fit: compare_k(fit.coordinates_),
            "chamber map": draw_map,
        }.items()
        for members, ballots in [(100, 500), (1000, 1100)]
    ),
]
