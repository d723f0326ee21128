"""A simulated chamber of the first paper's size: 155 invented members and 882 ballots."""

import numpy as np
import pandas as pd
from scipy.special import expit

N_BALLOTS = 882


# Name, bloc, members, members with an account, and mean position on the two dimensions.
PARTIES = [
    ("Lista Ámbar", "left", 36, 30, -0.72, 0.25),
    ("Lista Cobre", "left", 28, 22, -0.62, -0.3),
    ("Lista Jade", "centre", 30, 26, -0.17, -0.2),
    ("Lista Marfil", "centre", 24, 21, 0.02, 0.25),
    ("Lista Índigo", "right", 20, 19, 0.62, -0.2),
    ("Lista Ónix", "right", 17, 17, 0.82, 0.2),
]


def true_members(seed: int = 0) -> pd.DataFrame:
    """Each member's party, account, and the bloc and position that the votes are drawn from."""
    random = np.random.default_rng([seed, 1])
    members = pd.DataFrame(
        [
            (party, bloc, seat < accounts, random.normal(x, 0.09), random.normal(y, 0.18))
            for party, bloc, seats, accounts, x, y in PARTIES
            for seat in range(seats)
        ],
        columns=["party", "bloc", "has_account", "x", "y"],
    )
    numbers = [f"{number:03}" for number in range(1, len(members) + 1)]
    members["handle"] = [f"simulado_{number}" for number in numbers]
    members["handle"] = members["handle"].where(members.pop("has_account"))
    return members.set_axis(pd.Index([f"Simulado {number}" for number in numbers], name="name"))


def simulate_members(seed: int = 0) -> pd.DataFrame:
    """What a researcher would know of the members: name, party and handle."""
    return true_members(seed)[["party", "handle"]].reset_index()


def simulate_votes(seed: int = 0) -> pd.DataFrame:
    """Members by ballots, drawn from W-NOMINATE's own model: 1 yea, 0 nay, NaN absent."""
    members = true_members(seed)
    random = np.random.default_rng([seed, 2])
    positions = members[["x", "y"]].to_numpy()[:, np.newaxis]
    midpoints = random.normal(0, [0.5, 0.3], (N_BALLOTS, 2))
    spreads = random.normal(0, [0.55, 0.45], (N_BALLOTS, 2))

    def utility(outcomes: np.ndarray) -> np.ndarray:
        return 15 * np.exp(-0.5 * (((positions - outcomes) * [1, 0.6]) ** 2).sum(axis=2))

    p_yea = expit(utility(midpoints - spreads) - utility(midpoints + spreads))
    votes = (random.random(p_yea.shape) < p_yea).astype(float)
    votes[random.random(votes.shape) < random.beta(2, 30, (len(members), 1))] = np.nan
    ballots = [f"V{number:03}" for number in range(1, N_BALLOTS + 1)]
    return pd.DataFrame(votes, index=members.index, columns=ballots)
