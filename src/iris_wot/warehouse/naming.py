"""Names for a query's own measures and groupings, which head the columns of `data_result`."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count

from iris_wot.warehouse import terms
from iris_wot.warehouse.terms import Grouping, Term

#: The layout's own columns start with an underscore or hold two in a row, so no name here can be one of them.
NAME = re.compile(r"(?=.{1,60}\Z)[a-z][a-z0-9]*(_[a-z0-9]+)*")
_RELATIONS = {">": "above", ">=": "from", "<": "below", "<=": "up_to", "=": "at"}


def name_of(term: Term | Grouping) -> str:
    """Two terms may have one name. `free_name` tells them apart."""
    return term if isinstance(term, str) else slug(_words(term))


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = "_".join(re.findall(r"[a-z0-9]+", plain))
    return (name if name[:1].isalpha() else f"measure_{name}")[:56].rstrip("_")


def free_name(name: str, taken: Collection[str]) -> str:
    numbered = (name if number == 1 else f"{name[:56].rstrip('_')}_{number}" for number in count(1))
    return next(each for each in numbered if each not in taken)


def _words(term: Term | Grouping) -> str:
    match term:
        case str():
            return term
        case terms.Count():
            return f"{term.distinct or 'record'} count"
        case terms.Aggregate():
            lead = "median" if term.percent == 50 else f"p{term.percent.normalize():f}" if term.percent else term.op
            return f"{'weighted ' * bool(term.weight)}{lead} {term.of}"
        case terms.Filtered():
            return f"{_words(term.of)} {_selected(term)}"
        case terms.Ratio(of=terms.Filtered() as part) if part.of == term.per:
            return f"{_words(part)} share"
        case terms.Ratio():
            return f"{_words(term.of)} per {_words(term.per)}"
        case terms.Difference():
            return f"{_words(term.of)} less {_words(term.less)}"
        case terms.Running():
            return f"{'rolling' if term.months else 'cumulative'} {_words(term.of)}"
        case terms.Concentration():
            return f"{_words(term.of)} top {term.top} share" if term.top else f"{_words(term.of)} hhi"
        case terms.EverRate():
            return "rate"
        case terms.Bands():
            return f"{term.of} band"
        case terms.DatePart():
            return f"{term.of} {term.grain}"
        case terms.Records():
            return "record"
    return f"{_words(term.of)} {term.op}"


def _selected(term: terms.Filtered) -> str:
    values = (f"{'not ' * each.exclude}{' '.join(each.values)}" for each in term.filters)
    tests = (
        f"{each.column} {_RELATIONS[each.op]} {each.other or each.day or f'{each.value:f}'}" for each in term.where
    )
    return " ".join([*values, *tests])
