import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone

from bnlab import BnlabError, WNominate, find_blocs
from bnlab.votes import estimation, screening
from bnlab.votes.bootstrap import bootstrap_positions
from bnlab.votes.orientation import OrientationWarning
from bnlab.votes.spatial import Likelihood, Space


def chamber(seed=0, n_members=40, n_ballots=150, absent=0.1):
    """Votes from a plain logistic model, and the true positions, which rise with the row."""
    random = np.random.default_rng(seed)
    points = np.column_stack([np.linspace(-1, 1, n_members), random.normal(0, 0.3, n_members)])
    slopes = random.normal(0, [5, 3], (n_ballots, 2))
    chance = expit(points @ slopes.T + random.normal(0, 1.5, n_ballots))
    votes = np.where(random.random(chance.shape) < absent, np.nan, random.binomial(1, chance))
    return pd.DataFrame(votes).rename(index="m{}".format, columns="v{}".format), points


def two_parties(left=6, right=6, n_ballots=30):
    ballot = np.repeat([0.0, 1.0], [left, right])
    votes = np.column_stack([ballot if j % 2 else 1 - ballot for j in range(n_ballots)])
    return pd.DataFrame(votes).rename(index="m{}".format)


@pytest.fixture(scope="module")
def votes():
    return chamber()[0]


@pytest.fixture(scope="module")
def fit(votes):
    return WNominate(right="m39").fit(votes)


def test_it_recovers_planted_positions_inside_the_unit_ball(fit):
    truth, found = chamber()[1], fit.coordinates_.to_numpy()
    assert np.corrcoef(truth[:, 0], found[:, 0])[0, 1] > 0.98
    assert abs(np.corrcoef(truth[:, 1], found[:, 1])[0, 1]) > 0.7
    assert (found[:, 0].min(), found[:, 0].max()) == (-1, 1)
    for points in (found, fit.midpoints_):
        assert np.linalg.norm(points, axis=1).max() <= 1 + 1e-9


def test_swapping_yea_and_nay_leaves_the_errors_of_a_member_on_a_cutting_line(votes):
    fit, swapped = WNominate(n_dims=1).fit(votes), WNominate(n_dims=1).fit(1 - votes)
    assert (fit.midpoints_.abs() == 1).any(axis=None)
    pd.testing.assert_series_equal(fit.member_fit_["errors"], swapped.member_fit_["errors"])


def test_statistics_and_cutting_lines_follow_from_the_published_parameters(fit):
    def utility(outcomes):
        gaps = fit.coordinates_.to_numpy()[:, None] - outcomes.to_numpy()
        return fit.beta_ * np.exp(-0.5 * ((fit.weights_ * gaps) ** 2).sum(axis=2))

    chance = expit(utility(fit.midpoints_ - fit.spreads_) - utility(fit.midpoints_ + fit.spreads_))
    yea, nay = fit.votes_ == 1, fit.votes_ == 0
    wrong = (yea & (chance < 0.5 + 1e-10)) | (nay & (chance > 0.5 - 1e-10))
    errors, cast = wrong.sum().sum(), fit.votes_.count().sum()
    assert fit.correct_classification_ == pytest.approx(100 * (1 - errors / cast))
    assert fit.apre_ == pytest.approx(1 - errors / np.minimum(yea.sum(), nay.sum()).sum())
    assert fit.gmp_ == pytest.approx(np.exp(np.log([*chance[yea], *1 - chance[nay]]).mean()))
    assert fit.member_fit_["errors"].tolist() == wrong.sum(axis=1).tolist()
    assert fit.ballot_fit_["errors"].tolist() == wrong.sum().tolist()

    lines = fit.cutting_lines().to_numpy()
    on_yea_side = fit.coordinates_.to_numpy() @ lines[:, :-1].T > lines[:, -1]
    assert (on_yea_side == (chance > 0.5)).all()


def test_a_ballots_score_is_the_derivative_of_its_likelihood():
    random = np.random.default_rng(0)
    points, ballot = random.uniform(-0.6, 0.6, (9, 2)), random.uniform(-0.5, 0.5, (1, 4))
    sides = random.choice([-1.0, 0, 1], (1, 9))

    def at(ballot):
        space = Space(points, ballot[:, :2], ballot[:, 2:], np.array([0.6, 0.4]), 15.0)
        return space, Likelihood(space, sides)

    nudges = 1e-6 * np.eye(4)
    slopes = [(at(ballot + h)[1].log() - at(ballot - h)[1].log()).sum() / 2e-6 for h in nudges]
    assert estimation._ballot_derivatives(*at(ballot))[0].ravel() == pytest.approx(slopes, 1e-5)


def test_more_dimensions_fit_better_and_leave_the_first_alone(votes, fit):
    three = WNominate(n_dims=3, right="m39").fit(votes)
    assert three.statistics_["gmp"].diff().min() > 0
    pd.testing.assert_frame_equal(three.coordinates_.iloc[:, :2], fit.coordinates_)


@pytest.mark.parametrize("seed", range(6))
def test_reordering_members_or_ballots_does_not_change_the_fit(seed):
    votes = chamber(seed, 15 + 9 * seed, 60, absent=0.05 * seed)[0] if seed else two_parties()
    shuffled = votes.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    first, second = WNominate().fit(votes), WNominate().fit(shuffled)
    for name in ("coordinates_", "midpoints_", "spreads_", "member_fit_", "ballot_fit_"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_like=True)


def test_labels_and_block_size_do_not_change_the_fit(votes, fit, monkeypatch):
    monkeypatch.setattr(estimation, "BLOCK_CELLS", 1000)
    upside_down = WNominate(right=0).fit(votes.to_numpy()[::-1, ::-1])
    np.testing.assert_allclose(
        upside_down.coordinates_.to_numpy()[::-1], fit.coordinates_.to_numpy(), atol=1e-6
    )


def test_right_orients_whatever_the_case_and_accents(votes, fit):
    named = votes.rename(index={"m0": "Núñez, José"})
    mirrored = WNominate(right=" nuñez,  JOSE").fit(named)
    assert mirrored.right_ == "Núñez, José"
    np.testing.assert_allclose(
        mirrored.coordinates_["left_right"], -fit.coordinates_["left_right"], atol=1e-6
    )
    with pytest.raises(BnlabError, match=r"Did you mean.*Núñez, José"):
        WNominate(right="Nuñez").fit(named)


def test_right_must_be_a_member_who_can_show_the_direction(votes):
    with pytest.raises(BnlabError, match="never voted"):
        WNominate(right="absent").fit(votes.reindex([*votes.index, "absent"]))
    central = WNominate(1).fit(votes).coordinates_["dimension_1"].abs().idxmin()
    with pytest.warns(OrientationWarning, match="near the middle"):
        WNominate(right=central).fit(votes)


def test_the_filters_repeat_and_say_what_they_dropped(votes):
    awkward = votes.reindex([*votes.index, "never", "rarely"])
    awkward = awkward.assign(all_yea=1.0, empty=np.nan, lone=1.0, one_in_forty=1.0)
    awkward.loc["never"] = np.nan
    awkward.loc["rarely", ["lone", "one_in_forty"]] = [0, np.nan]
    awkward.loc["m0", "one_in_forty"] = 0
    awkward.loc["m1":"m9", "lone"] = np.nan
    fit = WNominate().fit(awkward)
    assert fit.dropped_members_["reason"].to_dict() == {
        "never": "never voted",
        "rarely": "fewer than 20 contested votes",
    }
    assert fit.dropped_ballots_["reason"].tail(4).to_dict() == {
        "all_yea": "unanimous",
        "empty": "no votes",
        "lone": "unanimous",  # once its only nay is dropped
        "one_in_forty": "losing side of 2.5% or less",
    }
    assert fit.coordinates_.index.equals(votes.index)


@pytest.mark.parametrize("sizes", [(1, 1), (6, 6), (3, 20)])
def test_two_perfectly_opposed_parties_sit_at_the_ends(sizes):
    votes = two_parties(*sizes)
    fit = WNominate(n_dims=3, right=votes.index[-1]).fit(votes)
    expected = np.outer(np.repeat([-1, 1], sizes), [1, 0, 0])
    np.testing.assert_allclose(fit.coordinates_, expected, atol=1e-9)
    assert (fit.correct_classification_, fit.apre_) == (100, 1)
    assert np.isfinite(fit.cutting_lines()).all(axis=None)
    assert bootstrap_positions(fit, 3, n_dims=2).intervals()["standard_error"].max() < 1e-9
    with pytest.raises(BnlabError, match="only 2"):
        find_blocs(fit.coordinates_, k=3)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_tiny_random_tables_give_numbers_or_a_message():
    random, fitted = np.random.default_rng(0), 0
    for _ in range(40):
        votes = random.choice([0, 1, np.nan], random.integers(1, 7, 2), p=[0.4, 0.4, 0.2])
        try:
            fit = WNominate(n_dims=3, min_votes=0, lopsided=0).fit(votes)
        except BnlabError:
            continue
        fitted += 1
        refits = bootstrap_positions(fit, 2).refits
        for result in (fit.coordinates_, fit.cutting_lines(), fit.statistics_, refits):
            assert np.isfinite(np.asarray(result)).all()
    assert fitted >= 15


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda votes: votes.replace(0, 6), "also holds 6"),
        (lambda votes: votes.assign(party="Verde"), "also holds 'Verde'"),
        (lambda votes: pd.concat([votes, votes.loc[["m3"]]]), "more than once: m3"),
        (lambda votes: votes * 0, "None of the 150 ballots is contested"),
        (lambda votes: votes.iloc[:, :10], "lower min_votes"),
        (lambda votes: votes.iloc[:0], "a row for each member"),
        (lambda votes: "votes.csv", "read_votes"),
        (lambda votes: pd.concat([votes, votes.add_prefix("x").T.add_prefix("x").T]), "one scale"),
        (lambda votes: np.broadcast_to(1.0, (1000, screening.MAX_CELLS)), "past the limit"),
    ],
)
def test_unusable_votes_get_a_message(votes, change, message):
    with pytest.raises(BnlabError, match=message):
        WNominate().fit(change(votes))


@pytest.mark.parametrize("setting", [{"n_dims": 0}, {"lopsided": 2.5}, {"min_votes": "20"}])
def test_impossible_settings_are_named(votes, setting):
    with pytest.raises(BnlabError, match=next(iter(setting))):
        WNominate(**setting).fit(votes)


@pytest.mark.parametrize("dtype", ["Int8", "boolean", object])
def test_any_dtype_of_one_zero_and_missing_works(votes, fit, dtype):
    again = pickle.loads(pickle.dumps(clone(fit).fit(votes.astype(dtype))))
    pd.testing.assert_frame_equal(again.coordinates_, fit.coordinates_)


def test_bootstrap_intervals_cover_the_truth_and_widen_with_absence():
    votes, truth = chamber(3, n_ballots=200)
    votes.iloc[20, 30:] = np.nan
    fit = WNominate(n_dims=1, right="m39").fit(votes)
    intervals = bootstrap_positions(fit, 30).intervals()
    # The scale is the fit's own, so the truth is compared on it.
    scaled = np.polyval(np.polyfit(truth[:, 0], intervals["position"], 1), truth[:, 0]).clip(-1, 1)
    assert ((intervals["lower"] <= scaled) & (scaled <= intervals["upper"])).mean() >= 0.8
    errors = intervals["standard_error"]
    assert 0.6 < errors.median() / (intervals["position"] - scaled).std() < 1.6
    assert errors["m20"] > 1.5 * errors[["m19", "m21"]].max()


def test_a_bootstrap_depends_on_its_seed_alone(votes, fit, monkeypatch):
    first = bootstrap_positions(fit, 3).intervals()
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    reordered = clone(fit).fit(votes.iloc[::-1, ::-1])
    pd.testing.assert_frame_equal(bootstrap_positions(reordered, 3).intervals()[::-1], first)
    assert not bootstrap_positions(fit, 3, random_state=1).intervals().equals(first)
