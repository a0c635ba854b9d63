"""Whether a written amount is true of an exact value."""

from collections.abc import Callable
from fractions import Fraction

from iris_wot.reports.claims.claim import Amount

#: How far `about`, `a third` or `doubled` may be off and be true, and how far before it is plainly false.
CLOSE, FAR = Fraction(5, 100), Fraction(15, 100)
#: How far `just under` and `just over` reach.
JUST = Fraction(10, 100)

Test = Callable[[Fraction], bool | None]


def matcher(amount: Amount) -> Test:
    """True, False, or None for a value that reasonable readers would disagree about."""
    target, relation = Fraction(amount.value), amount.relation
    size, half = abs(target), Fraction(amount.step) / 2
    match relation:
        case ">":
            return lambda value: value > target
        case ">=":
            return lambda value: value >= target
        case "<":
            return lambda value: value < target
        case "<=":
            return lambda value: value <= target
    sure = doubt = half
    if amount.loose:
        sure, doubt = size * CLOSE, size * FAR
    elif size and half > size * CLOSE and amount.step >= 1 and (amount.unit == "times" or amount.step > 1):
        # One digit is too coarse to vouch for: 1.5 trillion does round to "2 trillion".
        sure = size * CLOSE
    if relation in ("about", "nearly") and not amount.loose:
        last = Fraction(10) ** int(amount.value.normalize().as_tuple().exponent)
        sure = max(sure, min(last / 2, size * CLOSE))
        doubt = max(doubt, sure, size * CLOSE if last > half * 2 else half * 2)
    side = {"nearly": -1, "just_under": -1, "just_over": 1}.get(relation, 0)
    if side:
        sure = size * JUST if amount.loose else max(sure, min(half * 2, size * JUST), size * CLOSE / 2)
        doubt = max(sure, size * FAR)

    def test(value: Fraction) -> bool | None:
        off = value - target
        if side and off * side <= 0:
            return None if relation == "nearly" and abs(off) <= half and not amount.loose else False
        return True if abs(off) <= sure else None if abs(off) <= doubt else False

    return test
