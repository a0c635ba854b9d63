"""Numbers, in digits or words, with their scale, unit, hedge and citation."""

import re
from dataclasses import replace
from decimal import Decimal

from iris_wot.reports.claims.claim import Amount, Unit, Unverifiable
from iris_wot.reports.claims.terms import Found, Term, matches, rewrite
from iris_wot.warehouse.catalog import Language

MAX_DIGITS = 40

_UNIT = "scale{0,2} (of? currency (?! number) | percent | points | times)?"
_SPACES = re.compile(r"\s")
_FORMS = {
    "en": re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?"),
    "fr": re.compile(r"[0-9]+(?:,[0-9]+)?"),
}


def read_numbers(terms: list[Term], language: Language) -> list[Term]:
    """`number` terms hold a Decimal with the digits as written, and `ordinal` terms an int."""
    terms = rewrite(terms, "digits suffix", lambda f: f.becomes("ordinal", int(_digits(f.get("digits"), language))))
    terms = rewrite(terms, "spelt ordinal", _compound_ordinal)
    terms = rewrite(terms, "a (?= hundred | scale | points)", lambda f: f.becomes("spelt", 1))
    terms = rewrite(terms, "(?<= the | over | hedge) scale", lambda f: [*f.becomes("spelt", 1), *f.terms])
    terms = rewrite(terms, "(spelt | hundred) (spelt | hundred | (?<= hundred) and (?= spelt)){0,8}", _spelt)
    terms = rewrite(terms, "number scale and? number (?! scale)", _thousands)
    terms = rewrite(terms, "digits", lambda f: f.becomes("number", _digits(f.get("digits"), language)))
    return rewrite(terms, "numbered number", lambda f: f.becomes("ordinal", int(f.get("number"))))


def read_amounts(terms: list[Term]) -> list[Term]:
    """`amount` terms hold a tuple of amounts."""
    terms = rewrite(terms, "fraction of? number (?= scale)", _half_of)
    terms = rewrite(terms, "number and a fraction (?= scale | times | points | percent)", _and_a_half)
    terms = rewrite(terms, "(?<= number) currency (?= (in | on) number (?! scale | percent))", _as_money)
    terms = rewrite(
        terms, "(?<! the) rank verbal (?= the? (currency | hedge | entity | number (scale | percent)))", _tops
    )
    terms = rewrite(terms, "verbal", lambda found: [])
    terms = rewrite(
        terms,
        "(number | a) (thing | group | facet)? (in | on | of) each? number"
        " (?! scale | percent | currency | group | cite)",
        _one_in,
    )
    terms = rewrite(
        terms, "(?<= by | hedge | over | than | entity | thing) number (to | versus) number (?= comma | $)", _to_one
    )
    terms = rewrite(terms, "(a | number) (ordinal | step) (?= of | as | than | compare | after | comma | $)", _fraction)
    terms = rewrite(terms, "(?<= hedge | over | than) (a | number) ordinal", _fraction)
    terms = rewrite(terms, "(a | the | number)? fraction", _fraction)
    terms = rewrite(terms, "the? multiple", lambda f: _loose(f, Decimal(f.get("multiple")), "times"))
    terms = rewrite(terms, "most", lambda f: [*_loose(f, Decimal("0.5"), "percent", ">"), *f.becomes("of")])
    terms = rewrite(
        terms, f"(?<= between | from | of) currency? number (and | to) currency? number {_UNIT}", _share_unit
    )
    terms = rewrite(terms, f"(?<! currency) number and number {_UNIT} (?= comma? respectively)", _share_unit)
    terms = rewrite(terms, f"sign? currency? sign? number {_UNIT}", _amount)
    terms = rewrite(terms, "amount (thing | group | metric | facet | step | also | topic){0,3} cite", _cited)
    terms = rewrite(terms, "amount (thing | facet)? after", lambda f: _hedged(f, f.get("after")))
    terms = rewrite(terms, "hedge (?= hedge)", lambda f: None if f.get("hedge") != "=" else [])
    terms = rewrite(terms, "(reach | to | at)? utmost", _utmost)
    if matches(terms, "move"):
        terms = rewrite(terms, "(?<! by) (?<! of) (?<! to) (?<! at) hedge (?= amount)", _fell_under)
    terms = rewrite(terms, "(hedge | over) of? amount", lambda f: _hedged(f, f.get("hedge") or _over(f)))
    terms = rewrite(terms, "hedge", _narrowly)
    terms = rewrite(terms, "only (?= a? amount)", lambda f: [])
    terms = rewrite(terms, "as for amount (?! own)", lambda f: [*f.becomes("reach"), *f.all("amount")])
    terms = rewrite(terms, "compare the amount (thing? limit | (noun | group) (?! of | in | for))", _bound)
    bound = "(?<! amount) much? compare (size | many | quality)? facet? (than | to)? (the (noun | limit) of?)? amount"
    terms = rewrite(terms, bound, _bound)
    terms = rewrite(terms, "little crossing? at amount", _just)
    return rewrite(terms, "limit", lambda found: found.becomes("noun"))


def is_whole(term: Term) -> bool:
    """A bare count, such as may stand before `regions`."""
    one: Amount = term.value[0]
    return len(term.value) == 1 and one.unit == "plain" and (one.step == 1 or not one.value) and one.value >= 0


def _digits(text: str, language: Language) -> Decimal:
    packed = _SPACES.sub("", text)
    if len(packed) > MAX_DIGITS:
        raise Unverifiable(f"A number has more than {MAX_DIGITS} digits.")
    # A form that the sentence's language lacks is read as the other language has it, unless it could be thousands.
    for spoken in (language, "en" if language == "fr" else "fr"):
        if _FORMS[spoken].fullmatch(packed) and (spoken == language or not re.fullmatch(r"\d+\.\d{3}", packed)):
            return Decimal(packed.replace(",", "" if spoken == "en" else "."))
    raise Unverifiable(f"The number {text} can be read in more than one way.")


def _compound_ordinal(found: Found) -> list[Term] | None:
    tens, ones = found.get("spelt"), found.get("ordinal")
    return found.becomes("ordinal", tens + ones) if tens >= 20 and tens % 10 == 0 and ones < 10 else None


def _spelt(found: Found) -> list[Term]:
    total, room = 0, 1000
    for term in found.all("spelt", "hundred"):
        if term.kind == "hundred":
            total, room = (total or 1) * 100, 100
        elif term.value < room:
            total += term.value
            room = 20 if term.value in (60, 80) else 10 if term.value >= 20 and term.value % 10 == 0 else 0
        else:
            # Two numbers side by side, as in `eleven twelve-month loans`.
            rest = [each for each in found.terms if each.start >= term.start]
            first = Term("number", Decimal(total), found.terms[0].start, term.start - 1)
            return [first, *rewrite(rest, "(spelt | hundred)+", _spelt)]
    return found.becomes("number", Decimal(total))


def _thousands(found: Found) -> list[Term] | None:
    high, low = (term.value for term in found.all("number"))
    return found.becomes("number", high * 1000 + low) if found.get("scale") == "3" and low < 1000 else None


def _loose(found: Found, value: Decimal, unit: Unit, relation: str = "=") -> list[Term]:
    amount = Amount(value, Decimal(0), unit, relation=relation, loose=True)  # type: ignore[arg-type]
    return found.becomes("amount", (amount,), (None,))


def _half_of(found: Found) -> list[Term] | None:
    return found.becomes("number", Decimal("0.5")) if (found.get("fraction"), found.get("number")) == ("2", 1) else None


def _fell_under(found: Found) -> list[Term] | None:
    """`fell under 5m` is where it got to, and not by how much."""
    return [*found.becomes("at"), *found.terms] if found.get("hedge") == "<" else None


def _utmost(found: Found) -> list[Term]:
    """`a maximum of 5` is a bound, until it is reached."""
    if len(found.terms) == 1:
        return found.becomes("hedge", "<=" if found.get("utmost") == "high" else ">=")
    return [found.terms[0], *found.becomes("rank", found.get("utmost")), *found.becomes("timed")]


def _just(found: Found) -> list[Term] | None:
    """`narrowly exceeds 3m` is just over it."""
    term = found.terms[-1]
    relation = {">": "just_over", "<": "just_under"}.get(term.value[0].relation)
    return [*found.terms[1:-1], replace(term, value=(replace(term.value[0], relation=relation),))] if relation else None


def _and_a_half(found: Found) -> list[Term] | None:
    return found.becomes("number", found.get("number") + Decimal("0.5")) if found.get("fraction") == "2" else None


def _as_money(found: Found) -> list[Term]:
    """`one dollar in ten` is a tenth of the money."""
    return found.becomes("facet", "money")


def _narrowly(found: Found) -> list[Term] | None:
    """With no number after it, `slightly above` compares, and so does `under`."""
    if found.get("hedge") == "<":
        return found.becomes("compare", "low")
    way = {"just_over": "high", "just_under": "low"}.get(found.get("hedge"))
    return [*found.becomes("little"), *found.becomes("compare", way)] if way else None


def _tops(found: Found) -> list[Term]:
    return found.becomes("compare", "high")


def _one_in(found: Found) -> list[Term] | None:
    *above, below = (term.value for term in found.all("number"))
    part = above[0] if above else Decimal(1)
    if not part < below <= 20 or found.has("group") or (part > 1 and below not in (4, 5, 10)):
        return None
    return [*_loose(found, part / below, "percent"), *found.becomes("of"), *found.all("thing", "facet")]


def _to_one(found: Found) -> list[Term] | None:
    """`by four to one` is a multiple, where `by 131 to 130` gives the two values."""
    first, _, last = found.terms
    return [first, replace(last, kind="times", value=None)] if last.value == 1 else None


def _fraction(found: Found) -> list[Term] | None:
    below = 4 if found.get("step") == "quarter" else int(found.get("fraction") or found.get("ordinal") or 0)
    above = found.get("number", Decimal(1))
    if below < 2 or above >= below or (found.has("ordinal") and below == 2):
        return None
    return _loose(found, above / below, "percent")


def _amount(found: Found) -> list[Term]:
    number: Decimal = found.get("number")
    power = sum(int(term.value) for term in found.all("scale")) - int(found.get("points", 0)) - 2 * found.has("percent")
    units: dict[str, Unit] = {"percent": "percent", "points": "points", "times": "times", "currency": "money"}
    written = {units[term.kind] for term in found.all(*units)}
    if len(written) > 1 or len({term.value for term in found.all("currency")}) > 1:
        raise Unverifiable("A number has two units.")
    # A bare zero is exact. Rounded to its last digit, it would be true of any rate below 50%.
    step = Decimal(1).scaleb(int(number.as_tuple().exponent) + power) if number or written or power else Decimal(0)
    value = number.scaleb(power) * (-1 if found.get("sign", "+") != "+" else 1)
    amount = Amount(value, step, next(iter(written), "plain"), found.get("currency"))
    return found.becomes("amount", (amount,), (None,))


def _share_unit(found: Found) -> list[Term]:
    """In `between 5 and 6 million`, the first number takes the unit of the second."""
    first, second = (at for at, term in enumerate(found.terms) if term.kind == "number")
    end = found.terms[first].end
    unit = [replace(term, start=end, end=end) for term in found.terms[second + 1 :]]
    return [*found.terms[: first + 1], *unit, *found.terms[first + 1 :]]


def _cited(found: Found) -> list[Term]:
    return [replace(found.terms[0], cites=(found.get("cite"),)), *found.terms[1:-1]]


def _over(found: Found) -> str:
    return "<" if found.get("over") == "low" else ">"


def _hedged(found: Found, relation: str) -> list[Term]:
    term = found.all("amount")[0]
    if term.value[0].relation != "=":
        if relation == "=":
            return [term]
        raise Unverifiable("A number has two hedges.")
    amount = replace(term.value[0], relation=relation)
    return [*found.becomes("amount", (amount,), term.cites), *found.all("thing", "facet")]


def _bound(found: Found) -> list[Term] | None:
    way = found.get("compare")
    if way not in ("high", "low") or found.all("amount")[0].value[0].relation != "=":
        return None
    high = (way == "high") != (found.get("quality") == "low")
    # After `rose`, `above 5%` is where it got to, while `more than 5%` is by how much.
    level = [] if found.has("than") else found.becomes("at")
    amount, *_ = _hedged(found, ">" if high else "<")
    return [*level, amount]
