import pandas as pd
import pytest

from tutorium.errors import InputError

NOON = pd.Timestamp("2024-03-01 12:00", tz="UTC").timestamp()


def log_of(header, *times):
    """The answers alternate, from a wrong one."""
    rows = (f"a,x,{turn % 2},{time}" for turn, time in enumerate(times))
    return "\n".join([f"student,skill,correct,{header}", *rows])


@pytest.mark.parametrize("header", ["time", "Time", "answered_at", "createdAt", "Zeitstempel"])
@pytest.mark.parametrize(
    "times", [("2024-03-02 12:00", "2024-03-01 12:00"), ("2 Mar 2024 12:00", "1 Mar 2024 12:00")]
)
def test_a_column_of_dates_orders_the_answers_whatever_it_is_called(read, header, times):
    log = read(log_of(header, *times))
    assert log.usable["seconds"].tolist() == [NOON, NOON + 86_400]
    assert log.usable["correct"].tolist() == [1, 0]


@pytest.mark.parametrize(("header", "taken"), [("time", 1), ("created_at", 1), ("session", 0)])
def test_large_numbers_are_times_only_under_a_header_that_says_so(read, header, taken):
    log = read(log_of(header, int(NOON) + 5, int(NOON)))
    assert log.usable["correct"].iloc[0] == taken


def test_a_date_of_birth_is_no_time(read):
    assert read(log_of("born", "2010-05-06", "2010-05-06")).usable["seconds"].isna().all()


def test_of_two_columns_of_dates_the_header_decides_or_the_user_must(read):
    times = ("2024-04-02,2024-03-01 12:00", "2024-04-01,2024-03-02 12:00")
    assert read(log_of("due,submitted", *times)).usable["seconds"].iloc[0] == NOON
    with pytest.raises(InputError, match=r"could be frist or abgabe\. Choose with --time-column"):
        read(log_of("frist,abgabe", *times))


def test_a_time_that_may_be_a_duration_never_orders_the_answers_unasked(read):
    text = log_of("time", 12, 40, 7, 31)
    with pytest.raises(InputError, match=r"how long it took.*--time-column none"):
        read(text)
    assert read(text, time_column="none").usable["correct"].tolist() == [0, 1, 0, 1]
    assert read(text, time_column="time").usable["seconds"].tolist() == [7, 12, 31, 40]
    assert read(log_of("time", 30, 20, 10)).usable["seconds"].tolist() == [10, 20, 30]
    ordered = read(log_of("order,time", "1,12", "2,40", "3,7"))
    assert "time" not in ordered.summary["columns"]


@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("date,time", "2024-03-01,12:00:00"),
        ("date,time", "2024-03-01,2024-03-01 12:00:00"),
        ("date,start time", "2024-03-01,1:00 PM CET"),
        ("timestamp,time", "2024-03-01 12:00,35"),
        ("time,time zone", "2024-03-01 07:00:00,US/Eastern"),
        ("timestamp", "2024/03/01 7:00:00 AM EST"),
        ("timestamp", "2024/03/01 1:00:00 PM GMT+1"),
        ("timestamp", "2024/03/01 5:30:00 PM GMT+5:30"),
        ("timestamp", "2024/03/01 12:00:00\u202fPM"),
        ("timestamp", "2024-03-01 09:00:00 UTC-03:00"),
        ("timestamp", "2024-03-01 12:00:00 UTC"),
        ("timestamp", "2024-03-01 07:00:00 -0500 EST"),
        ("timestamp", "2024-03-01 7:00 AM Eastern Standard Time"),
        ("timestamp", "2024-03-01 23:00:00 AEDT"),
        ("timestamp", "2024-03-01 13:00:00 Europe/Paris"),
        ("timestamp", "2024-03-01T13:00:00+01:00[Europe/Paris]"),
        ("timestamp", "Fri Mar 01 2024 07:00:00 GMT-0500 (Eastern Standard Time)"),
        ("timestamp", "Fri Mar  1 04:00:00 PST 2024"),
    ],
)
def test_one_moment_in_many_spellings(read, header, time):
    assert read(log_of(header, time)).usable["seconds"].tolist() == [NOON]


@pytest.mark.parametrize(("winter", "summer"), [("CST", "CDT"), ("GMT", "IST"), ("IST", "IDT")])
def test_the_clocks_going_forward_change_no_gap(read, winter, summer):
    log = read(log_of("time", f"2024-03-01 12:00 {winter}", f"2024-04-01 13:00 {summer}"))
    assert log.usable["seconds"].diff().iloc[1] == 31 * 86_400


def test_an_unknown_zone_matters_only_beside_another(read):
    log = read(log_of("time", "2024-03-01 12:00 SGT", "2024-03-01 12:01 SGT"))
    assert log.usable["seconds"].diff().iloc[1] == 60
    with pytest.raises(InputError, match="zone 'SGT' is unknown"):
        read(log_of("time", "2024-03-01 12:00 SGT", "2024-03-01 12:01 EST"))
