import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finetti.core import wording
from finetti.core.errors import BadInput
from finetti.core.typed_numbers import read_count, read_real, write_real
from finetti.studies.common import F
from finetti.studies.law_parameter import FAMILY_SETTINGS, FORMS, spell

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize("text", ["0.5", "0,5", " .5 ", ",5", "1/2", "50%", "50 %", "5e-1", "+0,50"])
def test_a_half(text):
    assert read_real(text) == 0.5


@pytest.mark.parametrize(
    ("text", "value"), [("1,000", 1), ("1,000.5", 1000.5), ("1.000,5", 1000.5), ("−1 000,5", -1000.5)]
)
def test_a_lone_comma_in_a_real_is_the_decimal_mark(text, value):
    assert read_real(text) == value


@pytest.mark.parametrize("text", ["1000", "1,000", "1 000", "1\u202f000", "1’000", "1e3", "1,000.0"])
def test_a_thousand(text):
    assert read_count(text) == 1000


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1/0", "1e300/1e-300", "0.5.1", "1,2,3", "half", "1 2"])
def test_what_is_no_real(text):
    assert read_real(text) is None


@pytest.mark.parametrize("text", ["1.000", "1,5", "10,00", "2.5", "0,500"])
def test_an_ambiguous_or_fractional_count_is_not_guessed(text):
    assert read_count(text) is None


@pytest.mark.parametrize(("value", "text"), [(1e9, "1e9"), (-2.5e8, "-2.5e8"), (1e6, "1000000"), (1e-9, "1e-9")])
def test_a_long_round_real_is_shown_as_a_power(value, text):
    assert write_real(value) == text


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_shown_real_reads_back(value):
    assert read_real(write_real(value)) == value


@seeded
@given(st.data(), st.sampled_from(list(FAMILY_SETTINGS)))
def test_a_law_in_range_reads_back(data, family):
    numbers = tuple(data.draw(st.floats(field.low, field.high)) for field in FAMILY_SETTINGS[family].fields)
    if family == "normal" and abs(numbers[0]) > 1e7 * numbers[1]:
        with pytest.raises(BadInput, match="standard deviations"):
            F.parse(spell(family, numbers))
        return
    law = F.parse(f" {spell(family, numbers).upper().replace(',', ' , ')} ")
    assert (law.family, law.parameters) == (family, numbers)
    assert F.parse(F.text(law)) == F.read(law) == law


@seeded
@given(st.text() | st.from_regex(r"(beta|normal|gamma|poisson|bernoulli)\([-0-9.,e%/ naif]{0,14}\)", fullmatch=True))
def test_any_text_is_a_law_in_range_or_a_refusal_that_names_the_setting(text):
    try:
        law = F.parse(text)
    except BadInput as error:
        refused = error.setting
    else:
        refused = None
        fields = FAMILY_SETTINGS[law.family].fields
        assert all(field.low <= value <= field.high for field, value in zip(fields, law.parameters, strict=True))
    assert refused in (None, "f")


def test_beta_by_mean_and_concentration():
    form = FORMS["beta by mean"]
    assert form.parameters([0.7, 10]) == (7, 3)
    assert form.numbers(F.parse("beta(7,3)")) == (0.7, 10)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (wording.number(0.52406), "0.524"),
        (wording.number(-12345.6), "−12,346"),
        (wording.number(3e-49), "3×10⁻⁴⁹"),
        (wording.exponential(-1216), "7.91×10⁻⁵²⁹"),
        (wording.exponential(-2.5e25), "10^(−1.09×10²⁵)"),
        (wording.belief(0), "0.5"),
        (wording.belief(math.log(0.99928 / 0.00072), 3), "0.9993"),
        (wording.belief(-math.log(3e-49)), "1 − 3×10⁻⁴⁹"),
        (wording.estimate(0.99903, 0.00068), "0.9990 ± 0.0007"),
        (wording.estimate(215_059, 30_000), "220,000 ± 30,000"),
        (wording.estimate(-1.234e-9, 2e-11), "−1.23×10⁻⁹ ± 2×10⁻¹¹"),
    ],
)
def test_wording(text, wanted):
    assert text == wanted


@seeded
@given(st.floats(-1e30, 1e30), st.integers(1, 6))
def test_a_belief_never_reads_as_certainty(log_odds, digits):
    assert wording.belief(log_odds, digits) not in ("0", "1")
