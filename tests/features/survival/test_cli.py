import math

import pytest
from typer.testing import CliRunner

from app.cli.main import commands
from app.domain.errors import Refused
from tests.cast import read_csv
from tests.reference import DATA, expected_rows, needs_data

# Three events in 12 units of time at risk.
ROWS = [(1, 1), (2, 1), (4, 1), (5, 0)]
COLON = str(DATA / "survival" / "colon_2_years.csv")


def invoked(*arguments):
    return CliRunner().invoke(commands, ["survival", *arguments])


def printed(*arguments):
    done = invoked(*arguments)
    assert done.exit_code == 0, done.exception
    return read_csv(done.stdout_bytes), done.stderr


def refusal(*arguments):
    done = invoked(*arguments)
    assert isinstance(done.exception, Refused)
    assert not done.stdout
    return str(done.exception)


@pytest.fixture
def table(tmp_path):
    def write(heading="time,event", rows=ROWS):
        path = tmp_path / "trial.csv"
        path.write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]))
        return str(path)

    return write


@needs_data
def test_the_colon_trial_gives_rs_table():
    rows, _ = printed(COLON, "--at", "2", "5", "8")
    assert list(rows[0])[:6] == ["arm", "model", "time", "survival", "log_likelihood", "aic"]
    found = {(row["arm"], row["model"], float(row["time"])): row for row in rows}
    assert len(found) == 42
    for wanted in expected_rows("survival/expected_fits.csv"):
        row = found[wanted["arm"], wanted["model"], float(wanted["time"])]
        for column in ("survival", "log_likelihood", "aic"):
            assert float(row[column]) == pytest.approx(float(wanted[column]), abs=1e-4)


@needs_data
def test_a_belief_informs_its_own_arm():
    rows, notes = printed(COLON, "--at", "2", "5", "8", "--belief", "Observation:5:52:48")
    assert {(row["arm"], row["fit"]) for row in rows} == {
        ("observation", "informed"),
        ("treatment", "plain"),
    }
    found = {(row["arm"], row["model"], float(row["time"])): row["survival"] for row in rows}
    for wanted in expected_rows("survival/expected_informed.csv"):
        survival = float(found[wanted["arm"], wanted["model"], float(wanted["time"])])
        assert survival == pytest.approx(float(wanted["survival"]), abs=2e-4)
    assert "patients alone" in notes


def test_times_can_be_listed_or_repeated_on_either_side_of_the_file(table):
    path = table()
    rows, _ = printed(path, "--at", "2", "5", "8")
    assert rows == printed("--at", "8", "2", "5", path)[0]
    assert rows == printed(path, "--at", "2", "--at=5", "8")[0]
    assert [float(row["survival"]) for row in rows[:3]] == pytest.approx(
        [math.exp(-time / 4) for time in (2, 5, 8)], rel=1e-4
    )


def test_a_model_that_does_not_converge_has_a_note_and_no_row(table):
    rows, notes = printed(table(rows=[(2, 1), (2, 0)]), "--at", "1")
    assert [row["model"] for row in rows] == ["exponential"]
    assert "no weibull model. It did not converge" in notes


def test_events_at_time_zero_are_noted(table):
    assert "as if they came at 0.5" in printed(table(rows=[(0, 1), *ROWS]), "--at", "1")[1]


def test_an_arms_name_can_hold_colons(table):
    """Beta(3, 1) at time 6 adds 12 to the time at risk."""
    path = table("time,event,arm", [(*row, arm) for row in ROWS for arm in ("mix 1:2", "mix 1")])
    rows, _ = printed(path, "--at", "8", "--belief", "mix 1:2:6:3:1")
    found = {row["arm"]: float(row["survival"]) for row in rows if row["model"] == "exponential"}
    assert found == pytest.approx({"mix 1:2": math.exp(-1), "mix 1": math.exp(-2)}, abs=2e-4)
    assert "“mix 1”, “mix 1:2”" in refusal(path, "--at", "8", "--belief", "6:3:1")


def test_a_doubtful_coding_is_asked_for(table):
    path = table("time,status", [(time, event + 1) for time, event in ROWS])
    assert "Give --event-value" in refusal(path, "--at", "4")
    rows, _ = printed(path, "--at", "4", "--event-value", "2")
    assert float(rows[0]["survival"]) == pytest.approx(math.exp(-1), rel=1e-4)


def test_rows_can_be_chosen_or_left_out(table):
    rows = [
        (at, kind, time * kind, event) for at, (time, event) in enumerate(ROWS) for kind in (1, 2)
    ]
    path = table("id,etype,time,event", [*rows, (9, 2, "", 1)])
    usual = path, "--at", "8", "--arm-column", "-"
    assert "Give --rows" in refusal(*usual)
    assert "Give --incomplete" in refusal(*usual, "--rows", "etype=2")
    found, _ = printed(*usual, "--rows", "etype=2", "--incomplete", "omit")
    assert float(found[0]["survival"]) == pytest.approx(math.exp(-1), rel=1e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--at", "2,5"], "Put spaces between"),
        (["--at", "-1"], "not a time of 0 or more"),
        (["--at", "inf"], "not a time of 0 or more"),
        (["--at", "2", "five"], "Times are plain numbers"),
        (["--at", "2", "--belief", "5:52"], "ARM:T:ALPHA:BETA"),
        (["--at", "2", "--belief", "0:52:48"], "above 0"),
        (["--at", "2", "--belief", "5:0:48"], "Alpha and beta"),
        (["--at", "2", "--belief", "other:5:52:48"], "name of an arm"),
        (["--at", "2", "--belief", "6:5:4", "--belief", ":6:4:5"], "already has a belief"),
        (["--at", "2", "--rows", "sex=1"], "--rows sex=1 cannot be used"),
    ],
)
def test_bad_options_name_their_cause(table, arguments, cause):
    assert cause in refusal(table(), *arguments)


@pytest.mark.parametrize(
    ("rows", "causes"),
    [
        ([*ROWS, (-1, 1)], ("row 6", "negative")),
        ([*ROWS, (1, 2)], ("event", "two")),
        ([(1, 0, "b"), (2, 0, "b"), *ROWS], ("“b” has no events",)),
        ([(0, 1), (0, 0)], ("No model can be fitted",)),
    ],
)
def test_a_bad_table_is_named_with_its_cause(table, rows, causes):
    message = refusal(table("time,event,arm", [(*row, "a")[:3] for row in rows]), "--at", "2")
    assert all(each in message for each in ("trial.csv", *causes)), message
