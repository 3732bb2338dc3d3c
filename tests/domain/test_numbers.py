import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.errors import Refused
from app.domain.numbers import exact, parse_amount, parse_number, readings, rounded, rounded_apart
from app.domain.quantity import Quantity


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,5", 0.5),
        (",5", 0.5),
        ("0,125", 0.125),
        ("12 %", 12),
        ("−3", -3),
        ("+ 3.", 3),
        ("1.000", 1),
        ("1\u202f000,5", 1000.5),
        ("1'000.5", 1000.5),
        ("1,000.5", 1000.5),
        ("1.000,5", 1000.5),
        ("1,000,000", 1e6),
        ("1,5E−3", 0.0015),
        ("１２．５", 12.5),
        ("0·5", 0.5),
    ],
)
def test_numbers_as_typed(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "-", "nan", "inf", "1_000", "1 2", "1,2,3", "1-2", "10²", "½", "1e101", "1e-999"]
)
def test_other_text_is_refused(text):
    with pytest.raises(Refused):
        parse_number(text)


@pytest.mark.parametrize("text", ["1,000", "１，０００"])
def test_an_ambiguous_comma_is_asked_about(text):
    with pytest.raises(Refused, match="could mean 1000 or 1"):
        parse_number(text)
    assert readings(text) == {".": 1000, ",": 1}
    assert (parse_number(text, "."), parse_number(text, ",")) == (1000, 1)


@pytest.mark.parametrize(
    ("text", "both"),
    [("20.000", "20 or 20000"), ("-2.500", "-2.5 or -2500"), ("1.250 ", "1.25")],
)
def test_a_point_that_looks_like_thousands_is_asked_about(text, both):
    with pytest.raises(Refused, match=f"could mean {both}"):
        Quantity("euros").read(text)
    assert Quantity("", -100, 100).read(text) == float(text)


@pytest.mark.parametrize("text", ["1.234", "0.500", "2.50", "2.5000", "1250.000", "1.500e3", "20"])
def test_other_points_are_decimal(text):
    assert parse_amount(text) == float(text)


def test_a_raised_dot_or_a_percent_sign_settles_it():
    assert (parse_amount("2·500"), parse_amount("4.250 %")) == (2.5, 4.25)


@given(st.floats(-1e99, 1e99, allow_subnormal=False))
def test_written_numbers_read_back(value):
    assert parse_number(repr(value)) == value
    assert parse_amount(exact(value)) == pytest.approx(value, rel=1e-11, abs=0)
    assert parse_number(rounded(value)) == pytest.approx(value, rel=5.1e-4, abs=0)


def test_rounding():
    assert (exact(0.1 + 0.2), exact(-0.0)) == ("0.3", "0")
    values = [16.2149, 1200, 123456, 0.000123456, 9.99996]
    assert list(map(rounded, values)) == ["16.21", "1200", "123\u202f500", "0.0001235", "10"]
    assert rounded_apart([0.9991, 0.9995, 0.9999]) == ["0.9991", "0.9995", "0.9999"]
    assert rounded_apart([1.2345, 56.789]) == ["1.23", "56.8"]
