import sys

import pytest

from app.cli.main import cli
from tests.cast import read_csv
from tests.reference import DATA, needs_data

pytestmark = needs_data


@pytest.fixture
def network(monkeypatch, capsys):
    def run(name, options):
        path = str(DATA / "networks" / name)
        monkeypatch.setattr(sys, "argv", ["calibrant", "network", path, *options.split()])
        with pytest.raises(SystemExit) as done:
            cli()
        out, err = capsys.readouterr()
        return done.value.code, read_csv(out.encode()), err

    return run


def test_a_scenario_of_do_2024(network):
    options = "--query ASTTest --set EpidemiologicalFactors=High_Risk_Group:75%"
    status, rows, _ = network("do2024_gonorrhoeae.bif", options)
    assert (status, list(rows[0]), rows[0]["state"]) == (0, ["state", "probability"], "Initiated")
    assert float(rows[0]["probability"]) == pytest.approx(0.3402, abs=0.00005)


def test_a_decision_after_a_finding(network):
    options = "--query Drilling --given Testing=Yes --given TestResult=closed"
    _, rows, _ = network("OilWildcatter.xml", options)
    drilling = (-70 * 0.05 + 50 * 0.09 + 200 * 0.1) / 0.24
    assert [float(row["expected_value"]) for row in rows] == pytest.approx([drilling - 10, -10])


def test_an_unknown_name_is_named(network):
    status, _, message = network("asia.bif", "--query nothing")
    assert status == 2
    assert "asia.bif: The network has no node called “nothing”" in message
