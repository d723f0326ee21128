import pandas as pd
import pytest

from bnlab import BnlabError
from bnlab.common.dates import parse_times

ZONE = "America/Santiago"
EVENING = pd.Timestamp("2021-08-14 18:30", tz=ZONE)


@pytest.mark.parametrize(
    "spelling",
    [
        "2021-08-14 18:30",
        "2021/08/14 18:30:00",
        "2021-08-14T22:30:00.000Z",
        "2021-08-14 22:30:00 UTC",
        "2021-08-15T00:30:00+02:00",
        "2021-08-14 18:30 -0400",
        "Sat Aug 14 22:30:00 +0000 2021",
        "Sat Aug 14 18:30:00 -0400 2021",
        "Sat, 14 Aug 2021 22:30:00 GMT",
        "14/08/2021 18:30",
        "14.8.21 18:30",
        "14-08-2021, 6:30 p. m.",
        "8/14/2021 6:30:00 PM",
        "August 14, 2021 at 6:30 PM",
        "14-Aug-21 18:30",
        "sábado, 14 de agosto de 2021 a las 18:30",
        "Aug 14, 2021 · 10:30 PM UTC",
        1628980200,
        "1628980200000",
        44422 + 18.5 / 24,
        pd.Timestamp("2021-08-14 18:30"),
        pd.Timestamp("2021-08-14 22:30", tz="UTC"),
    ],
)
def test_spellings(spelling):
    times = parse_times(pd.Series([spelling]), ZONE)
    assert times.tolist() == [EVENING]
    assert str(times.dt.tz) == ZONE


def test_mixed_spellings_keep_their_rows():
    cells = pd.Series(["2021-08-14 18:30", None, "2021-08-14T22:30Z", "20210814", "1628980200"])
    assert parse_times(cells, ZONE).tolist() == [
        EVENING,
        pd.NaT,
        EVENING,
        EVENING.normalize(),
        EVENING,
    ]


@pytest.mark.parametrize(
    "spelling",
    [
        "soon",
        "now",
        "18:30",
        "14 Aug",
        "7",
        "2021-02-30",
        "31/02/2021",
        "2021-13-01",
        "2021-08-14 18:30 CLT",
    ],
)
def test_what_is_no_whole_date_is_not_guessed(spelling):
    assert parse_times(pd.Series([spelling])).isna().all()


@pytest.mark.parametrize(
    ("cells", "order", "month"),
    [
        (["01/02/2024", "13/02/2024"], None, 2),
        (["01/02/2024", "02/13/2024"], None, 1),
        (["01/02/2024"], "dmy", 2),
        (["01/02/2024"], "mdy", 1),
        (["03/03/2024"], None, 3),
    ],
)
def test_the_column_or_the_setting_decides_the_order(cells, order, month):
    assert parse_times(pd.Series(cells), order=order)[0].month == month


@pytest.mark.parametrize(
    ("cells", "order", "cause"),
    [
        (["01/02/2024"], None, r"'01/02/2024'.*texts.date_order"),
        (["13/02/2024", "02/13/2024"], None, "mix two orders"),
        (["13/02/2024"], "mdy", "not in that order"),
    ],
)
def test_an_order_in_doubt_is_an_error(cells, order, cause):
    with pytest.raises(BnlabError, match=cause):
        parse_times(pd.Series(cells), order=order)


def test_hours_that_the_clocks_repeat_or_skip():
    times = parse_times(pd.Series(["2021-04-03 23:30", "2021-09-05 00:30"]), ZONE)
    assert times.dt.strftime("%H:%M%z").tolist() == ["23:30-0300", "01:00-0300"]


def test_an_unknown_zone():
    with pytest.raises(BnlabError, match="IANA"):
        parse_times(pd.Series(["2021-08-14"]), "Santiago")
