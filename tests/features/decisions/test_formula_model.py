import contextlib
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.errors import Refused
from app.features.decisions.analysis.formula_draws import RandomStreams, simulate
from app.features.decisions.rules.expressions import Elicited, key_replaced, names_replaced, parse
from app.features.decisions.rules.formula_model import Supply, read_formulas
from tests.features.decisions.steps import MODEL


def costs(lines, draws=1000):
    model = read_formulas(MODEL | {"lines1": lines}, [], Supply({}, {}))
    return simulate(model, {}, RandomStreams(draws, 1), lambda: None, {}).costs[:, 1]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + 2 * 3 - 8 / 4 / 2", 6),
        ("2 * 3^2 + 2**-1", 18.5),
        ("−2 × 50% # half", -1),
        ("MAX(1e3, later) - min(1,2)", 999),
        ("expit(logit(.25)) + ln(exp(2)) + log10(100) + sqrt(abs(-9))", 7.25),
        ("X - x", 0),
    ],
)
def test_arithmetic(formula, value):
    assert costs(f"cost = {formula}\n\nlater = 5") == pytest.approx(value)


@pytest.mark.parametrize(
    ("formula", "mean", "variance"),
    [
        ("normal(3, 2)", 3, 4),
        ("normal(x, 1)", 0, 2),
        ("lognormal(0, 0.5)", math.exp(0.125), math.exp(0.5) - math.exp(0.25)),
        ("beta(2, 3)", 0.4, 0.04),
        ("gamma(4, 10)", 40, 400),
        ("uniform(2, 8)", 5, 3),
        ("pert(0, 1, 8)", 2, 12 / 7),
    ],
)
def test_distributions_have_their_textbook_moments(formula, mean, variance):
    drawn = costs(f"cost = {formula}", 20_000)
    assert drawn.mean() == pytest.approx(mean, abs=0.03 * variance**0.5)
    assert drawn.var() == pytest.approx(variance, rel=0.06)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("price = 1\ncost = prise", "Line 2 (cost): nothing is called “prise” in “New”. Did you"),
        ("cost = a\na = cost", "circle: cost needs a needs cost"),
        ("cost = 1 / max(x, 0)", "Line 1 (cost) for “New”: it divides by zero in "),
        ("cost = ln(x)", "ln has no value in "),
        ("cost = min(1, 9^999)", "^ gives an infinite"),
        ("cost = beta(0, 1)", "alpha and beta above 0"),
        ("cost = 1,500", "decimal point"),
        ("cost = 1 500", "decimal point"),
        ("cost = max(1,000)", "part of a number"),
        ("cost = -x^2", "two ways"),
        ("cost = 2^3^2", "two ways"),
        ("cost = log(2)", "ln or log10"),
        ("cost = 2 * normal(0, 1)", "a line of its own"),
        ("cost = open('a')", "no function “open”"),
        ("cost = x.real", "“.” is not expected"),
        ("cost = (1", "stops short"),
        ("cost = 1\nCost = 2", "already set on line 1"),
        ("price = 1", "needs a line cost"),
        ('cost = elicited("gone")', "no question called “gone”"),
        ("cost = " + "(" * 30 + "1" + ")" * 30, "at most 20 deep"),
        ("cost = 1" + "+1" * 200, "at most 200 parts"),
    ],
)
def test_a_fault_is_named_with_its_place(lines, message):
    with pytest.raises(Refused, match=re.escape(message)):
        costs(lines)


def test_a_new_line_leaves_other_draws_as_they_were():
    assert (costs("cost = beta(2, 3)") == costs("a = beta(2, 3)\ncost = beta(2, 3)")).all()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"x01+-*/^(),%.'²", "ln(", "beta(", "elicited("]), max_size=8))
def test_any_text_is_refused_or_gives_finite_numbers(parts):
    with contextlib.suppress(Refused):
        assert all(map(math.isfinite, costs("cost = " + "".join(parts), 10)))


@given(st.text("ab \"“”'‘’–-#=(),\\", min_size=1, max_size=8))
def test_a_formula_can_name_any_key(key):
    line = key_replaced("elicited(‘old’)  # 'old'", "old", key, ["old"])
    assert parse(line, [key]) == Elicited((key,))
    assert key_replaced(line, key, "new", [key]) == """elicited("new")  # 'old'"""


def test_a_word_processors_dash_still_finds_its_key():
    assert parse("elicited(“a–b”)", ["a-b"]) == Elicited(("a-b",))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.tuples(*[st.text("a #,()=\"'“”‘’–\\", max_size=6)] * 2))
def test_any_names_in_a_supplied_call_are_read_back_and_are_no_questions(names):
    line = names_replaced("f('a', “b”, n = 1)  # f('a')", lambda _: names)
    assert line.endswith(", n = 1)  # f('a')")
    assert parse(line, usages={"f": ""}).names == names
    assert key_replaced(line, names[0], "new", names) == line
