"""How numbers and lists read in sentences and labels."""

import math
from collections.abc import Sequence

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_QUOTE = 60
# The log odds of 9,999 to 1.
_PRACTICALLY_CERTAIN = math.log(9999)


def power_of_ten(exponent: int) -> str:
    if abs(exponent) >= 10**6:
        return f"10^({number(exponent)})"
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def number(value: float, digits: int = 3) -> str:
    """Significant digits, with a true minus, grouped thousands and powers of ten: 0.524, 12,300, 3×10⁻⁴⁹."""
    if math.isnan(value):
        return "undefined"
    if value < 0:
        return "−" + number(-value, digits)
    if math.isinf(value):
        return "∞"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if not -4 <= int(exponent) < max(7, digits):
        mantissa = _trimmed(mantissa)
        return ("" if mantissa == "1" else f"{mantissa}×") + power_of_ten(int(exponent))
    return _trimmed(f"{value:,.{max(0, digits - 1 - int(exponent))}f}")


def exponential(log_value: float, digits: int = 3) -> str:
    """e to the power `log_value`, even where a float cannot hold it."""
    if not math.isfinite(log_value) or abs(log_value) < 700:
        value = math.exp(log_value)
        return number(float(f"{value:.{max(digits, 3)}g}") if value > 1000 else value, digits)
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa = round(10**fraction, digits - 1)
    if abs(exponent) >= 1e6 or mantissa >= 10:
        return power_of_ten(round(exponent + fraction))
    return f"{number(mantissa, digits)}×{power_of_ten(int(exponent))}"


def belief(log_odds: float, digits: int = 2) -> str:
    """A probability from its log odds, never rounded to certainty: 0.34, 0.9993, 1 − 3×10⁻⁴⁹."""
    if math.isinf(log_odds):
        return "1" if log_odds > 0 else "0"
    log_smaller = -abs(log_odds) - math.log1p(math.exp(-abs(log_odds)))
    if log_odds <= 0:
        return exponential(log_smaller, digits)
    if log_smaller < math.log(1e-5):
        return f"1 − {exponential(log_smaller, min(digits, 2))}"
    nines = math.floor(-log_smaller / math.log(10))
    return _trimmed(f"{-math.expm1(log_smaller):.{max(digits, nines + 1)}f}")


def practically_certain(log_odds: float) -> bool:
    """One way or the other."""
    return abs(log_odds) > _PRACTICALLY_CERTAIN


def rounded_belief(log_odds: float, digits: int = 2) -> str:
    """As a person would say it in a sentence: 0.34, 0.9993, practically 1."""
    if practically_certain(log_odds) and math.isfinite(log_odds):
        return f"practically {int(log_odds > 0)}"
    return belief(log_odds, digits)


def probability(value: float, digits: int = 3) -> str:
    """Like `belief`, from the probability itself."""
    return belief(math.log(value) - math.log1p(-value), digits) if 0 < value < 1 else number(value, digits)


def estimate(value: float, error: float) -> str:
    """To the first digit of its standard error: 0.9990 ± 0.0007."""
    if not (value and 0 < error < math.inf):
        return number(value) if error == 0 else f"{number(value)} ± {number(error, 1)}"
    error = float(f"{error:.0e}")
    decimals = -math.floor(math.log10(error))
    if 0 <= decimals <= 6:
        return f"{round(value, decimals) + 0.0:,.{decimals}f} ± {error:.{decimals}f}".replace("-", "−")
    digits = math.floor(math.log10(abs(value))) + decimals + 1
    value = round(value, decimals) if digits > 0 else float(f"{value:.0e}")
    return f"{number(value, min(max(digits, 1), 12))} ± {number(error, 1)}"


def percent(fraction: float, digits: int = 2) -> str:
    return f"{number(100 * fraction, digits)}%"


def counted(count: float, noun: str, plural: str = "") -> str:
    """1 draw, 2,000 draws, 2.5 draws."""
    amount = f"{int(count):,}" if float(count).is_integer() else number(count)
    return f"{amount} {noun if count == 1 else plural or noun + 's'}"


def date_label(draws_seen: int) -> str:
    """Dates start at t = −1, the prior."""
    return f"t = {draws_seen - 1:,}".replace("-", "−")


def either(words: Sequence[str], joiner: str = "or") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(text: str) -> str:
    """Users' text inside a sentence. The window leaves what is quoted unstyled."""
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '…'}”"


def _trimmed(text: str) -> str:
    return text.rstrip("0").removesuffix(".") if "." in text else text
