"""What each column is for, judged by its heading and its values."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, cast

from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, number
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.looks import HANDFUL, looks
from iris_wot.warehouse.drafting.survey import Survey, Tally, distinct
from iris_wot.warehouse.drafting.words import says, slug, subject, whom

Role = Literal["dimension", "identifier", "amount", "count", "average", "percent", "date", "skip"]

ROLES = ("dimension", "identifier", "amount", "count", "average", "percent", "date", "skip")
MEASURES = ("amount", "count", "average", "percent")
#: More values than this are too many to break a report down by.
MAX_GROUPS = 5_000
MAX_RESPELT = 300
#: Spellings that are dates only under a heading that says so, each with its order.
BARE_DATES = {
    "%Y%m": "ym",
    "%y%m%d": "ymd",
    "%d%m%y": "dmy",
    "%m%d%y": "mdy",
    "%d%m%Y": "dmy",
    "%m%d%Y": "mdy",
    "%y-%m-%d": "ymd",
    "%d-%m-%y": "dmy",
    "%m-%d-%y": "mdy",
    "excel": "excel",
}


@dataclass(eq=False)
class Field:
    tally: Tally
    name: str
    distinct: int
    empty: int
    role: Role = "skip"
    why: str = ""
    """For one that is left out."""
    told: bool = False
    declared: dict[str, Any] = field(default_factory=lambda: {"type": "text"})

    @property
    def heading(self) -> str:
        return self.tally.heading

    @property
    def is_party(self) -> bool:
        return says(subject(self.heading), "party") and not self.holds_categories

    @property
    def holds_categories(self) -> bool:
        return self.distinct <= HANDFUL and looks(self.tally.judged()).categories

    def says(self, cue: str) -> bool:
        return says(self.heading, cue)

    def numbers(self) -> list[float]:
        return [found for value in self.tally.judged() if (found := number(value)) is not None]

    def leave_out(self, why: str) -> None:
        self.role, self.why = "skip", why

    def declare(self, kind: str) -> None:
        self.declared = {"type": kind} | ({"missing": sorted(self.tally.markers)} if self.tally.markers else {})


def read_fields(survey: Survey, interview: Interview) -> list[Field]:
    fields: dict[str, Field] = {}
    for tally in survey.columns:
        empty = int(tally.holding([""]).sum())
        made = Field(tally, slug(tally.heading, fields), distinct(tally.codes) - bool(empty), empty)
        fields[made.name] = made
    people = any(each.says("person") for each in fields.values())
    for each in fields.values():
        if told := interview.answer(f"role.{each.name}", ROLES):
            each.role, each.why, each.told = cast(Role, told), "as you said", True
        elif each.says("name") and (people or each.distinct > 100):
            each.leave_out("personal details")
        elif why := _useless(each):
            each.leave_out(why)
        else:
            each.role = _role(each, survey.rows)
        _settle(each)
    if interview.answer("spellings", ("merge", "keep")) != "keep":
        for each in fields.values():
            _merge_spellings(each, interview)
    return list(fields.values())


def bare_formats(each: Field) -> list[str]:
    """Those that read the most of its values."""
    shares = {form: each.tally.share(partial(date_readings, pattern=form)) for form in BARE_DATES}
    best = max(shares.values())
    return [form for form, share in shares.items() if share == best > 0.5]


def _useless(each: Field) -> str:
    if not each.tally.judged() and "NA" not in each.tally.markers:
        return "empty"
    if each.says("person") and not each.says("count"):
        return "personal details"
    if each.says("prose") and each.distinct > 30:
        return "free text"
    return "neither a measure nor a group" if each.says("useless") or each.says("counter") else ""


def _role(each: Field, rows: int) -> Role:
    tally = each.tally
    numbered = each.says("identifier") and not each.says("count") and not _is_amount(each)
    if each.says("year") or each.says("month") or each.says("quarter"):
        return "date"
    if tally.share(date_readings) >= 0.5 and (each.says("date") or not tally.is_numeric() or _is_bare_day(each)):
        return "date" if each.says("date") or not numbered else "identifier"
    if each.says("date") and not each.says("money") and not each.says("average") and bare_formats(each):
        return "date"
    if each.is_party:
        return "identifier"
    if _holds_numbers(each, rows) and not numbered and not any(re.match("0[0-9]+$", value) for value in tally.judged()):
        return _numeric_role(each, rows)
    coded = numbered or tally.share(lambda value: re.search("[0-9]{3}", value)) > 0.9
    if each.says("category") and each.distinct <= MAX_GROUPS:
        return "dimension"
    if numbered and each.distinct > (300 if each.says("code") else 0):
        return "identifier"
    if coded and each.distinct > max(20, rows / 2):
        return "identifier"
    return "dimension"


def _holds_numbers(each: Field, rows: int) -> bool:
    """A few words among numbers are bad rows, which the load names. Many make it text, unless its heading differs."""
    words = [value for value in each.tally.judged() if number(value) is None]
    if each.says("money") or each.says("percent"):
        return each.tally.is_numeric()
    return each.tally.is_numeric() and each.tally.holding(words).sum() <= max(1, rows / 50)


def _is_amount(each: Field) -> bool:
    """`Reference amount` and `Key rate` are no identifiers, and `Payment id` is one."""
    last = re.split(r"[\s_]+", each.heading.strip())[-1]
    return each.tally.is_numeric() and (says(last, "percent") or not all(n.is_integer() for n in each.numbers()))


def _is_bare_day(each: Field) -> bool:
    return each.tally.share(date_readings) == 1 and not each.says("money")


def _numeric_role(each: Field, rows: int) -> Role:
    numbers = each.numbers()
    whole = all(found.is_integer() for found in numbers)
    if each.tally.share(lambda value: "%" in value) > 0.5 or "%" in each.heading:
        return "percent"
    if each.says("percent"):
        return "average" if each.says("quote") else "percent"
    if each.says("count"):
        return "average" if each.says("average") else "count"
    if whole and each.says("category") and not each.says("money") and each.distinct <= 400:
        return "dimension"
    if each.says("average") or (each.says("category") and not each.says("money")):
        return "average"
    if whole and (each.says("holder") or whom(each.heading)) and not each.says("money"):
        return "identifier"
    if whole and not each.says("money") and each.distinct <= min(100, rows / 20):
        return "dimension"
    return "amount"


def _settle(each: Field) -> None:
    if each.role in MEASURES:
        each.declare("decimal")
    elif each.role == "dimension" and each.distinct > MAX_GROUPS and not each.told:
        each.leave_out(f"over {MAX_GROUPS:,} values")
    elif each.role == "dimension" and each.tally.whole:
        # As numbers, 12 and 12.0 are one group.
        values = [value for value in each.tally.seen if value and value not in MARKERS]
        if (
            values
            and not each.tally.declared_text
            and all(re.fullmatch(r"(0|[1-9]\d{0,8})([.,]00?)?", v) for v in values)
        ):
            each.declare("integer")
    if each.role == "date" and not each.tally.whole:
        each.leave_out("too many values to be dates")


def _merge_spellings(each: Field, interview: Interview) -> None:
    """`Lyon`, `LYON` and `Lyon.` are one group, under the commonest. In a rating, letter case has a meaning."""
    if each.role != "dimension" or each.declared["type"] != "text" or each.says("rating"):
        return
    alike = defaultdict(list)
    for value in filter(None, each.tally.seen):
        plain = unicodedata.normalize("NFKC", value).casefold().replace("\0", " ")
        alike[" ".join(plain.split()).rstrip(".")].append(value)
    if not (groups := [values for values in alike.values() if len(values) > 1][:MAX_RESPELT]):
        return
    counts = dict(zip(each.tally.seen, each.tally.counts.tolist(), strict=False))
    respell: dict[str, str] = {}
    for values in groups:
        usual = max(values, key=lambda value: (counts[value], value.isascii(), -len(value)))
        respell |= {value: usual for value in values if value != usual}
    each.declared["respell"] = respell
    stray, usual = next(iter(respell.items()))
    more = f", and {len(respell) - 1:,} more such spellings are merged" * (len(respell) > 1)
    interview.assume(f"In {each.heading!r}, {stray!r} is {usual!r}{more}. To keep them apart: spellings=keep.")
