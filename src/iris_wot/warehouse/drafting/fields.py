"""What each column is for, judged by its values and its heading."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, number
from iris_wot.warehouse.drafting.interview import Interview, both, listed
from iris_wot.warehouse.drafting.lending import Holds, Lending
from iris_wot.warehouse.drafting.looks import HANDFUL, looks
from iris_wot.warehouse.drafting.spellings import plain, respellings
from iris_wot.warehouse.drafting.studied import CURRENCY, FEW_VALUES, MEASURES, ROLES, Role, StudiedColumn
from iris_wot.warehouse.drafting.survey import Survey, Tally
from iris_wot.warehouse.drafting.words import is_flag, says, slug, subject, whom, words
from iris_wot.warehouse.files.dates import EPOCHS
from iris_wot.warehouse.files.headings import folded

#: A little under the load's own limit, which is judged by an estimate.
MAX_GROUPS = 90_000
#: Spellings that are dates only under a heading that says so, each with its order.
BARE_DATES = {
    "%Y%m": "ym",
    "%m%Y": "my",
    "%y%m%d": "ymd",
    "%d%m%y": "dmy",
    "%m%d%y": "mdy",
    "%d%m%Y": "dmy",
    "%m%d%Y": "mdy",
    "%y-%m-%d": "ymd",
    "%d-%m-%y": "dmy",
    "%m-%d-%y": "mdy",
    **{name: name for name in EPOCHS},
}
EMPTY = "empty"

_ROLES: dict[Holds, Role] = {
    "money": "amount",
    "percent": "percent",
    "number": "average",
    "flag": "dimension",
    "group": "dimension",
    "party": "dimension",
    "date": "date",
}
_WHOLE = r"(0|-?[1-9]\d{0,8})([.,]00?)?"
#: What needs no closer look to be told from a word.
_PLAIN_NUMBER = r"^[-+(]?[$€£]?[0-9][0-9.,' \x{a0}\x{202f}]*[%€)]?$|^$"
#: What systems write for no value among numbers.
_CODE = r"^(-1|-9+|99+)([.,]0+)?$|^-?99+[.,]99+$"
#: So many times the largest of the other numbers, as 999 is of a score of 850.
_APART = 1.15
#: A count of days below this is more likely to be a count of anything else.
_FIRST_DAY_NUMBER = 3650
#: In fewer rows, amounts may look like years or like a count of the rows by chance.
_ENOUGH_ROWS = 30


@dataclass(eq=False)
class Field:
    tally: Tally
    name: str
    role: Role = "skip"
    why: str = ""
    told: bool = False
    meaning: str = ""
    like: StudiedColumn | None = None
    """The same column in the files that came before."""
    declared: dict[str, Any] = field(default_factory=lambda: {"type": "text"})
    found: dict[str, Any] = field(default_factory=dict)
    """More of what its `StudiedColumn` holds."""

    @property
    def heading(self) -> str:
        return self.like.heading if self.like else self.tally.heading

    @cached_property
    def empty(self) -> int:
        return int(self.tally.holding([""]).sum())

    @property
    def distinct(self) -> int:
        return len(self.tally.values) - bool(self.empty)

    @property
    def is_unique(self) -> bool:
        return self.distinct == len(self.tally.codes)

    @property
    def is_party(self) -> bool:
        return says(subject(self.heading), "party") and not self.holds_categories

    @property
    def holds_categories(self) -> bool:
        return self.distinct <= HANDFUL and looks(self.tally.judged()).categories

    @cached_property
    def is_numeric(self) -> bool:
        return self.tally.is_numeric()

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and all(found.is_integer() for found in self.numbers)

    @cached_property
    def is_year(self) -> bool:
        return self.tally.share(lambda value: re.fullmatch(r"(19|2[0-2])[0-9]{2}([.,]0+)?", value)) > 0.9

    @cached_property
    def numbers(self) -> list[float]:
        """Of the values that it is judged by."""
        return [found for value in self.tally.judged() if (found := number(value)) is not None]

    @cached_property
    def strays(self) -> list[str]:
        """The words in a column of numbers."""
        odd = self.tally.matching(_PLAIN_NUMBER, invert=True)
        return [value for value in odd if value not in MARKERS and number(value) is None]

    @cached_property
    def bare_formats(self) -> list[str]:
        """Those that read the most of its values."""
        counts_days = self.says("daily") and sorted(self.numbers or [0])[len(self.numbers) // 2] >= _FIRST_DAY_NUMBER
        forms = [form for form in BARE_DATES if counts_days or form not in EPOCHS]
        shares = {form: self.tally.share(partial(date_readings, pattern=form)) for form in forms}
        best = max(shares.values())
        if shares["%m%Y"] == best:  # or every day would be the 19th or the 20th
            shares = {form: share for form, share in shares.items() if "%y" not in form}
        return [form for form, share in shares.items() if share > 0.5 and (share == best or form in EPOCHS)]

    def says(self, cue: str) -> bool:
        return says(self.heading, cue)

    def leave_out(self, why: str) -> None:
        self.role, self.why, self.meaning = "skip", why, ""

    def declare(self, kind: str, missing: list[str] | None = None) -> None:
        absent = sorted({*self.tally.markers, *(missing or ())})
        self.declared = {"type": kind} | ({"missing": absent} if absent else {})

    def values(self) -> tuple[str, ...] | None:
        """As the warehouse will spell them, where they are few, and are groups or whole numbers."""
        if self.distinct > FEW_VALUES or self.role in ("skip", "date"):
            return None
        kept = [value for value in self.tally.seen if value and value not in self.declared.get("missing", ())]
        if self.declared["type"] == "text":
            return tuple(dict.fromkeys(self.declared.get("respell", {}).get(value, value) for value in kept))
        whole = [re.fullmatch(_WHOLE, value) for value in kept]
        return tuple(dict.fromkeys(found[1] for found in whole if found)) if all(whole) else None

    def studied(self) -> StudiedColumn:
        personal = self.role == "skip" and self.why != EMPTY
        return StudiedColumn(
            name=self.name,
            heading=self.heading,
            role=self.role,
            type=self.declared["type"],
            why=self.why,
            told=self.told,
            meaning=self.meaning,
            distinct=self.distinct,
            empty=self.empty,
            samples=() if personal else tuple(value[:60] for value in self.tally.judged()[:4]),
            values=self.values(),
            unique=self.is_unique,
            **self.found,
        )


def read_fields(
    survey: Survey, known: Mapping[str, StudiedColumn], taken: set[str], lending: Lending, interview: Interview
) -> list[Field]:
    """`known` has, by heading, the columns that earlier files had, and `taken` every name that those used."""
    fields: list[Field] = []
    for tally in survey.columns:
        like = known.get(tally.heading)
        name = like.name if like else slug(_sluggable(tally.heading), {*taken, *(each.name for each in fields)})
        fields.append(Field(tally, name, like=like if like and like.why != EMPTY else None))
    interview.know({each.name: each.heading for each in fields})
    people = any(each.says("person") for each in fields)
    for each in fields:
        _judge(each, survey.rows, people, lending, interview)
    _one_for_each_meaning(fields)
    for each in fields:
        _settle(each, fields, interview)
    if interview.answer("spellings", ("merge", "keep")) != "keep":
        for each in fields:
            _merge_spellings(each, interview)
    return fields


def _sluggable(heading: str) -> str:
    """Columns of one name are one column across tables, so headings in another script must not all come to one."""
    foreign = any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in plain(heading))
    return f"{heading[:30]} {crc32(folded(heading).encode(errors='replace')):08x}" if foreign else heading


def _judge(each: Field, rows: int, people: bool, lending: Lending, interview: Interview) -> None:
    role = cast(Role | None, interview.answer(f"role.{each.name}", ROLES))
    means = interview.answer(f"means.{each.name}", [*lending.meanings, CURRENCY, "none"])
    each.told = role is not None
    if each.like and not (role or means):
        each.role, each.why, each.told, each.meaning = each.like.role, each.like.why, each.like.told, each.like.meaning
        return
    if not (role or means) and (why := _useless(each)):
        each.leave_out(why)
        return
    if means == CURRENCY:
        each.role, each.meaning = "dimension", CURRENCY
        return
    if means:
        each.meaning = "" if means == "none" else means
    elif _names_customers(each, people):
        each.meaning = "borrower"
    else:
        fitting = (name for name in lending.meanings_of(each.heading) if _fits(each, lending.meanings[name].holds))
        each.meaning = next(fitting, "status" if _is_outcome(each) else "")
    meant = _ROLES[lending.meanings[each.meaning].holds] if each.meaning else None
    if each.meaning == "borrower" and (each.says("identifier") or each.is_whole):
        meant = "identifier"
    each.role, each.why = role or meant or _role(each, rows), "as you said" if role else ""
    if role and role != meant and not (each.meaning == "borrower" and role == "dimension"):
        each.meaning = ""


def _useless(each: Field) -> str:
    if not each.tally.judged() and "NA" not in each.tally.markers:
        return EMPTY
    if each.says("person") and not each.says("count") and not each.says("category"):
        return "personal details"
    lengths = [len(value) for value in each.tally.judged()]
    if each.distinct > 30 and (each.says("prose") or sum(lengths) > 80 * len(lengths)):
        return "free text"
    counter = each.says("counter") or (
        not (each.says("identifier") or each.says("money") or each.says("holding")) and _numbers_the_rows(each)
    )
    return "neither a measure nor a group" if each.says("useless") or counter else ""


def _names_customers(each: Field, people: bool) -> bool:
    if each.says("name"):  # a bare `Name` is that of whatever a row is, which may be a branch
        return people or each.distinct > 100
    countries = each.distinct <= FEW_VALUES and looks(each.tally.judged()).countries
    numeric = each.is_numeric and (not each.is_whole or each.says("count") or _counts(each))
    return whom(each.heading) == "customer" and not (each.holds_categories or countries or numeric)


def _is_outcome(each: Field) -> bool:
    """A scorecard's sample calls each loan good or bad. Under `Credit history`, those words are of something else."""
    return each.says("outcome") and each.distinct == 2 and all(says(value, "verdict") for value in each.tally.judged())


def _fits(each: Field, holds: Holds) -> bool:
    match holds:
        case "money" | "percent" | "number":
            flag = each.distinct == 2 and is_flag(each.tally.judged())
            share = holds == "money" and ("%" in each.heading or each.tally.share(lambda value: "%" in value) > 0.5)
            return each.is_numeric and not (flag or share) and (holds == "money" or not _is_mixed(each))
        case "flag":
            return is_flag(each.tally.judged())
        case "group":
            return each.distinct <= 100 and (each.is_whole or not each.is_numeric)
        case "date":
            return not each.is_year and (each.tally.share(date_readings) >= 0.5 or bool(each.bare_formats))
    return False


def _one_for_each_meaning(fields: list[Field]) -> None:
    """A column that only repeats another raises no doubt about which is meant."""
    for place, each in enumerate(fields):
        twins = (other.tally for other in fields[:place] if each.meaning and other.meaning == each.meaning)
        own = each.tally
        if not each.like and any(own.values.equals(t.values) and (own.codes == t.codes).all() for t in twins):
            each.found["repeats"] = True


def _role(each: Field, rows: int) -> Role:
    tally = each.tally
    numbered = each.says("identifier") and not each.says("count") and not _is_amount(each) and not _counts(each)
    if each.says("year") or each.says("month") or each.says("quarter"):
        return "date"
    if tally.share(date_readings) >= 0.5 and (each.says("date") or not each.is_numeric or _is_bare_day(each)):
        return "date" if each.says("date") or not numbered else "identifier"
    if each.says("date") and not each.says("money") and not each.says("average") and each.bare_formats:
        return "date"
    if each.is_party:
        return "identifier"
    padded = any(re.match("0[0-9]+$", value) for value in tally.judged())
    if each.is_numeric and not (numbered or padded or _is_mixed(each)):
        return _numeric_role(each, rows)
    if (each.says("category") or each.says("place") or each.says("code")) and not _is_key(each, rows):
        return "dimension"
    coded = tally.share(lambda value: re.search("[0-9]{3}", value)) > 0.9
    return "identifier" if numbered or (coded and each.distinct > max(20, rows / 2)) else "dimension"


def _is_key(each: Field, rows: int) -> bool:
    """`Loan code` numbers the rows of a tape, and `Branch code` groups them, however few they are."""
    return says(subject(each.heading), "thing") or (each.distinct > max(FEW_VALUES, 0.9 * rows))


def _is_mixed(each: Field) -> bool:
    """A few words among numbers are stray cells. Many make it text, unless its heading says otherwise."""
    if each.says("money") or each.says("percent") or not each.strays:
        return False
    return bool(each.tally.holding(each.strays).sum() > max(1, len(each.tally.codes) / 50))


def _is_amount(each: Field) -> bool:
    """`Reference amount` and `Key rate` are no identifiers, and `Payment id` is one."""
    last = re.split(r"[\s_]+", each.heading.strip())[-1]
    return each.is_numeric and (says(last, "percent") or not each.is_whole)


def _counts(each: Field) -> bool:
    """`num_bc_tl` and `NoEmp` count something, where `Num compte` and `No agence` number it."""
    what = subject(each.heading)
    named = not what or any(says(what, cue) for cue in ("thing", "holder", "category", "place", "party"))
    plural = what.endswith("s") and not what.endswith("status")
    serial = each.is_unique and each.distinct > 20
    return each.says("numbering") and each.is_whole and (plural or not (named or serial or whom(each.heading)))


def _counts_things(each: Field) -> bool:
    """`Open credit lines` are no money, whatever `credit` says."""
    last = words(each.heading).rpartition(" ")[2]
    plural = re.fullmatch(r"[a-z]+[^sui]s", last) and not any(says(last, cue) for cue in ("money", "span", "average"))
    return bool(plural) and each.says("money") and each.is_whole and max(each.numbers) < 1000


def _numbers_the_rows(each: Field) -> bool:
    first = each.numbers[0] if each.is_whole and each.is_unique and each.distinct >= _ENOUGH_ROWS else None
    return first in (0, 1) and each.numbers == [first + step for step in range(len(each.numbers))]


def _is_bare_day(each: Field) -> bool:
    return each.tally.share(date_readings) == 1 and not each.says("money")


def _numeric_role(each: Field, rows: int) -> Role:
    numbers, whole, money = each.numbers, each.is_whole, each.says("money")
    if each.tally.share(lambda value: "%" in value) > 0.5 or "%" in each.heading:
        return "percent"
    if each.says("percent") and not (whole and set(numbers) <= {0, 1} and each.says("flag")):
        return "average" if each.says("quote") else "percent"
    if each.says("elapsed"):
        return "average"
    if whole and each.is_year and rows >= _ENOUGH_ROWS and each.distinct > 2:
        return "dimension"
    if each.says("count") or _counts(each) or _counts_things(each):
        return "average" if each.says("mean") or each.says("span") else "count"
    if is_flag(each.tally.judged()) and each.distinct == 2 and (rows > 20 or not money):
        return "dimension"
    if whole and not money and each.distinct <= FEW_VALUES and (each.says("category") or each.says("yearly")):
        return "dimension"
    if each.says("average") or (not money and (each.says("category") or each.says("span"))):
        return "average"
    if money:
        return "amount"
    if not whole:
        return "average" if max(map(abs, numbers)) <= 1 and len(numbers) > 2 else "amount"
    if each.says("holder") or whom(each.heading):
        return "identifier"
    if each.distinct <= min(100, rows / 20):
        # Codes are few and are all in use. A count mostly is 0 or 1, and has a long tail.
        commonest = number(each.tally.seen[int(each.tally.counts.argmax())])
        return "count" if min(numbers) == 0 and commonest in (0, 1) and each.distinct > 8 else "dimension"
    return "amount"


def _settle(each: Field, fields: list[Field], interview: Interview) -> None:
    if each.role in MEASURES:
        each.declare("decimal", [*_unread(each, fields, interview), *_coded(each, interview)])
    if each.role == "dimension" and each.distinct > MAX_GROUPS:
        each.role, each.why = "identifier", f"over {MAX_GROUPS:,} values"
    if each.role == "date" and not each.tally.whole:
        each.leave_out("too many values to be dates")
    named = each.meaning in ("borrower", CURRENCY) or each.tally.declared_text
    if each.role == "dimension" and not named and each.tally.whole:
        # As numbers, 12 and 12.0 are one group.
        values = [value for value in each.tally.seen if value and value not in MARKERS]
        if all(re.fullmatch(_WHOLE, value) for value in values) and (each.like.type != "text" if each.like else values):
            each.declare("integer")
            each.found["decimals"] = tuple(sorted({value.lstrip("-0123456789") for value in values} - {""}))


def _unread(each: Field, fields: list[Field], interview: Interview) -> list[str]:
    """The words in a column of numbers that are taken as no value. In the main amount, the load names their line."""
    choices = {
        "missing": both("They stand for no value", "Ils tiennent lieu de valeur manquante"),
        "text": both("Read the column as text", "Lire la colonne comme du texte"),
    }
    told, strays = interview.answer(f"words.{each.name}", choices), each.strays
    if told == "text":
        each.role, each.meaning = "dimension", ""
    alone = [other for other in fields if other.role == "amount"] == [each]
    if not strays or told == "text" or (not told and (alone or each.meaning == "balance" or len(strays) > 20)):
        return []
    if not told and interview.answer("missing") not in strays:
        text = both(
            "{} holds numbers, and words such as {}. How are they to be read?",
            "{} contient des nombres, et des mots comme {}. Comment les lire ?",
            each.heading,
            strays[0],
        )
        interview.doubt(f"words.{each.name}", text, choices, [each.name])
    return strays


def _coded(each: Field, interview: Interview) -> list[str]:
    """The cells such as 9999 or -1 that are taken as no value. They stand well apart from all the other numbers."""
    choices = {
        "missing": both("It stands for no value", "Il tient lieu de valeur manquante"),
        "number": both("It is a number like the others", "C'est un nombre comme les autres"),
    }
    told = interview.answer(f"code.{each.name}", choices)
    cells = {cell: number(cell) or 0 for cell in each.tally.matching(_CODE)} if each.role in MEASURES else {}
    cells.pop(interview.answer("missing") or "", None)
    if not cells or told == "number":
        return []
    numbers = each.tally.numbers
    others = numbers[~np.isnan(numbers) & ~np.isin(numbers, list(cells.values()))]
    codes = [cell for cell, value in cells.items() if len(others) > 2 and _stands_apart(each, value, others)]
    codes = [*dict.fromkeys((*codes, *(cell for cell in cells if each.like and cell in each.like.codes)))]
    each.found["codes"] = tuple(codes)
    if codes and not told:
        text = both("What is {1} in {0}?", "Que signifie {1} dans {0} ?", each.heading, codes[0])
        interview.doubt(f"code.{each.name}", text, choices, [each.name])
    return codes


def _stands_apart(each: Field, value: float, others: NDArray[np.float64]) -> bool:
    if each.role == "amount" and (abs(value) < 999 or (value > 0 and value < 20 * others.max())):
        return False  # a balance may well be -1, and a price 9,999
    if value < 0:
        # A rate may be just under 0, as others of its column then are just over.
        return bool(others.min() >= 0 and (each.role != "percent" or value < -1 or others.max() < 1))
    return bool(value > _APART * others.max() and (value > 99.5 or value > 4 * others.max()))


def _merge_spellings(each: Field, interview: Interview) -> None:
    if each.role != "dimension" or each.declared["type"] != "text":
        return
    # In a rating such as `Aa` beside `AA`, letter case has a meaning.
    if each.says("rating") and any(value not in (value.upper(), value.lower()) for value in each.tally.judged()):
        return
    counts = dict(zip(each.tally.seen, each.tally.counts.tolist(), strict=False))
    if respell := respellings(counts, (each.like and each.like.values) or ()):
        each.declared["respell"] = respell
        stray, usual = next(iter(respell.items()))
        more = f", and {len(respell) - 1:,} more such spellings are merged" * (len(respell) > 1)
        told = f"In {each.heading!r}, {listed([stray])} is {listed([usual])}{more}."
        interview.assume(f"{told} To keep them apart: spellings=keep.")
