"""No customer can be identified, in the data or in the prose."""

import re
from collections.abc import Iterable, Iterator, Mapping

from iris_wot.reports.answer import Answer
from iris_wot.reports.compliance import rules
from iris_wot.reports.content import Finding
from iris_wot.reports.shapes import term_of
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.terms import Aggregate, Records, parts_of

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[A-Za-z]{2}")
_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_CARD = re.compile(r"(?<![0-9])[2-6][0-9]{3}([ -]?)[0-9]{4}\1[0-9]{4}\1[0-9]{4}(?![0-9])")
_REFERENCE = re.compile(
    r"\b(?:customer|client|account|compte) ?(?:id|no\.?|number|n°|numéro|#) ?:? ?[A-Z]*[0-9]{3}", re.I
)


def data(answer: Answer) -> Iterator[Finding]:
    summary = answer.summary
    fix = "No wording can mend this. Ask for a coarser breakdown, or have the catalog corrected."
    lone = {each.metric for each in summary.current.withheld if each.by and each.groups == 1}
    # The median of the whole, less those of the others, is nothing.
    lone = {name for name in lone if not _is_percentile(summary.catalog, name)}
    totals, asked = summary.current.total.values, set(answer.query.metrics)
    if (
        len(summary.dimensions) == 1
        and not summary.steps
        and any(totals.get(name) is not None for name in lone & asked)
    ):
        issue = "One group alone is withheld, so the total gives it away."
        yield rules.SMALL_CELLS.finding("data_summary", issue, fix)
    groups = [group for part in (summary.current, summary.prior) if part for group in part.groups]
    for dimension in summary.dimensions:
        values = dict.fromkeys(group.keys.get(dimension, "") for group in groups)
        # A list is there to give its records' keys, whatever they look like.
        listed = summary.restricted and isinstance(answer.query.groupings.get(dimension), Records)
        if not listed and (kind := next(filter(None, map(identifier, values)), None)):
            yield rules.PRIVATE_DATA.finding("data_result", f"A value of {dimension} is {kind}.", fix)
        allowed = summary.scope.get(dimension)
        if allowed is not None and any(not {v, v.rpartition(" (")[0]} & set(allowed) for v in values):
            yield rules.PRIVATE_DATA.finding("data_result", f"A {dimension} lies outside the requester's scope.", fix)
        facts = [summary.catalog.facts[summary.catalog.metrics[name].fact] for name in summary.metrics]
        each_one = any(fact.subject and fact.dimensions.get(dimension) == fact.subject for fact in facts)
        if values and each_one and not summary.restricted:
            yield rules.PRIVATE_DATA.finding("data_result", f"Each {dimension} is one customer.", fix)


def _is_percentile(catalog: Catalog, metric: str) -> bool:
    return any(isinstance(part, Aggregate) and part.op == "percentile" for part in parts_of(term_of(catalog, metric)))


def texts(places: Mapping[str, str], names: Iterable[str] = ()) -> Iterator[Finding]:
    """`names` are those that the document is there to give, such as a borrower's, whatever they look like."""
    lookalikes = [name for name in names if identifier(name)]
    for place, text in places.items():
        for name in lookalikes:
            text = re.sub(re.escape(name), "", text, flags=re.IGNORECASE)
        # The finding does not quote it, since findings are kept and shown too.
        if kind := identifier(text):
            yield rules.PRIVATE_TEXT.finding(place, f"The text holds {kind}.", "Remove it, and speak only of groups.")


def identifier(text: str) -> str | None:
    if _EMAIL.search(text):
        return "an email address"
    if any(_is_iban(match.group().replace(" ", "")) for match in _IBAN.finditer(text)):
        return "an IBAN"
    if any(_passes_luhn(re.sub(r"\D", "", match.group())) for match in _CARD.finditer(text)):
        return "a card number"
    return "a customer or account number" if _REFERENCE.search(text) else None


def _is_iban(text: str) -> bool:
    return int("".join(str(int(char, 36)) for char in text[4:] + text[:4])) % 97 == 1


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits))) % 10 == 0
