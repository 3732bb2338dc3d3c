"""The shared screen's picture, and what its marker reads."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from app.charts.framing import span_of
from app.charts.marker import readings, round_values, stops
from app.charts.panel_picture import panel_picture, range_in_words
from app.domain.numbers import as_typed
from app.domain.prompt import Prompt
from app.domain.proportion import Proportion, with_noun
from app.domain.quantity import Quantity
from app.domain.statement import DEFAULT_LEVELS, Statement
from app.services.sessions.reveal import Reveal, RevealedAnswer

DAYS, PERCENT = Quantity("days"), Quantity("%", 0, 100)


def reveal_of(answers, quantity=DAYS, family=None):
    prompt = Prompt("How many?", quantity, "quantiles", {"levels": list(DEFAULT_LEVELS)})
    said = (a if isinstance(a, Statement) else Statement(tuple(a), DEFAULT_LEVELS) for a in answers)
    return Reveal(prompt, tuple(RevealedAnswer(*each) for each in enumerate(said)), family)


def normals(*pairs):
    return reveal_of([stats.norm(*p).ppf(DEFAULT_LEVELS).tolist() for p in pairs], family="normal")


def heights(picture, key="pool"):
    """Along the axis, from 0 at the floor to 1 at the top."""
    return 1 - np.array(picture.paths[key][1:].split()[1::2], dtype=float) / 1000


def test_every_stop_reads_the_mean_of_the_normal_tails():
    now, before = ((30, 5), (45, 10)), ((20, 5), (60, 20))
    picture = panel_picture(normals(*now), normals(*before), 1)
    assert 50 <= len(stops(picture)) <= 126
    for stop in stops(picture):
        assert stop.words["value"] == f"{stop.value:g}\N{NO-BREAK SPACE}days"
        for key, pairs in (("pool", now), ("earlier", before)):
            true = 100 * np.mean([stats.norm(*pair).sf(stop.value) for pair in pairs])
            shown = stop.words[key].strip("<>%")
            half_a_digit = 0.5 * 10.0 ** -len(shown.partition(".")[2])
            assert abs(float(shown) - true) <= max(1.001 * half_a_digit, 1e-4)
            assert 0 < float(shown) < 100


def test_only_what_is_impossible_reads_as_no_chance():
    far, near = readings(panel_picture(normals((30, 1))), [1000, -1000])
    assert (far.words["pool"], far.words["less"]) == ("<0.0001%", ">99.9999%")
    assert (near.words["pool"], near.place, near.words["flag"]) == (
        ">99.9999%",
        0,
        "-1000 is off the edge",
    )
    chips = Statement((10, 20, 30, 40, 50), (0, 0.45, 0.5, 0.55, 1), chip=0.05)
    found = readings(panel_picture(reveal_of([chips])), [10, 20, 49.99, 50])
    assert [each.words["pool"] for each in found[:2] + found[3:]] == ["100%", "55%", "0%"]
    assert found[2].words["pool"] != "0%"


@pytest.mark.parametrize(
    ("quantity", "chance", "value"),
    [(PERCENT, "50 in 100", "40%"), (with_noun(PERCENT, "patients"), "50%", "40 of 100 patients")],
)
def test_a_chance_cannot_be_taken_for_a_percentage(quantity, chance, value):
    [found] = readings(panel_picture(reveal_of([(20, 40, 60)], quantity, "normal")), [40])
    assert (found.words["pool"].split(), found.words["value"]) == (chance.split(), value)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(-30, 30), st.floats(-7, 12), st.booleans(), st.booleans())
def test_stops_rise_within_the_axis_and_are_read_back_as_they_are(start, width, log, negative):
    low = 10.0**start * (-1 if negative and not log else 1)
    high = low + abs(low) * 10.0**width
    values, quantity = list(round_values((low, high), log)), Quantity(log=log)
    assert 20 <= len(values) <= 200
    assert all(low <= a < b <= high for a, b in pairwise(values))
    assert [quantity.read(as_typed(value)) for value in values] == values


def test_a_slip_runs_off_the_edge_and_a_camp_does_not():
    usual = [(10 + n, 20 + n, 40 + n) for n in range(5)]
    slip = panel_picture(reveal_of([*usual, (1000, 2000, 4000)]))
    assert slip.graph.scale.span[1] < 50
    assert slip.out_of_view == ["Expert F runs off the edge."]
    assert slip.strips[5].now.off == {"high": "1000 to 4000"}

    camps = panel_picture(reveal_of([*usual, *[(200, 220, 240)] * 2]))
    shape = heights(camps)
    assert camps.out_of_view == []
    assert min(shape[:50].max(), shape[150:].max()) > 0.1 > 0.01 > shape[100]


def test_one_very_sure_expert_flattens_nobody():
    picture = panel_picture(normals((30, 10), (35, 10), (32, 0.01)))
    assert picture.out_of_view == ["Cut off at the top: Expert C, Pool."]
    assert min(heights(picture, 0).max(), heights(picture, 1).max()) > 0.5


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.floats(1e-9, 1e9), min_size=3, max_size=3), min_size=1), st.booleans())
def test_the_axis_holds_at_least_half_of_the_panel(answers, log):
    low, high = span_of(answers, Quantity(log=log))
    assert -math.inf < low < high < math.inf
    assert 2 * sum(low <= min(a) and max(a) <= high for a in answers) >= len(answers)


def test_ties_and_an_earlier_round_on_another_scale_are_drawn():
    log = Quantity(log=True)
    picture = panel_picture(reveal_of([(5, 5, 5)] * 3, log), reveal_of([(-2, 0, 9)]), 1)
    assert picture.strips[0].before.off == {"low": "from -2"}
    assert "nan" not in str([picture.paths, stops(picture)])


def test_counts_that_are_read_together_share_a_size_of_group():
    patients = Proportion("%", 0, 100, noun="patients")
    low, high = (panel_picture(reveal_of([a], patients)).pool for a in [(0.1, 2.9, 7), (3, 6, 10)])
    said = [range_in_words(curve, patients, [low, high]) for curve in (low, high)]
    assert [middle for middle, _ in said] == ["2.9 of 100 patients", "6 of 100 patients"]
    assert all(outer.endswith("%") for _, outer in said)
