"""What a book's rows can be grouped by, and the numbers and dates that each of them has."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from iris_wot.warehouse.drafting.books import Book, Seen
from iris_wot.warehouse.drafting.defaults import literal
from iris_wot.warehouse.drafting.draft import Called, Draft, Entry
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.naming import called, meaning_called, the_one
from iris_wot.warehouse.drafting.words import (
    YES,
    Names,
    is_flag,
    kind_of,
    label,
    names,
    says,
    spelt_out,
    states,
    subject,
    words,
)

#: A number with no more values than this can be grouped by, as a term of 36 or 60 months can.
FEW_NUMBERS = 30
#: Customers' numbers make a dimension up to this many in a file, which leaves room for those of later files.
MAX_NUMBERED = 50_000
MAX_ALIASED = 200

_SPAN = re.compile(r"(?i)(\d{1,4}) ?(months?|mois|mths?|years?|ans?|days?|jours?)")
_GENDER = re.compile(r"(?i)[fmh]|females?|males?|femmes?|hommes?")
_MEN = ["men", "male", "hommes"]
_GENDERS = {"F": ["women", "female", "femmes"], "M": _MEN, "H": _MEN}
_STAGE = re.compile(r"\D*([123])")
_GRADE = re.compile(r"([A-Za-z]{1,3})(\d?)([+-]?)")


def short_names(books: Sequence[Book]) -> dict[str, str]:
    """By column: `Branch name` is the branch, unless a `Branch code` could be as well."""
    found = {each.name: each for book in books for each in book.of("dimension")}
    counts = Counter(subject(each.heading) for each in found.values())
    labels = {label(each.heading) for book in books for each in book.seen}
    named = Counter(subject(each.heading) for each in found.values() if not each.says("identifier"))
    return {
        name: text
        for name, each in found.items()
        if (text := subject(each.heading))
        and text not in labels
        and (counts[text] == 1 or (named[text] == 1 and not each.says("identifier")))
    }


def add_dimensions(book: Book, short: dict[str, str], draft: Draft) -> dict[Seen, Entry]:
    added = {}
    for each in book.of("dimension", "average", "count"):
        values = each.column.values
        few = values is not None and 1 < len(values) <= FEW_NUMBERS and each.meaning != "arrears"
        if each.column.role == "dimension" or (few and each.column.role == "average"):
            added[each] = _dimension(each, book, short.get(each.name, ""), draft)
    numbered = [each for each in book.meaning("borrower") if each.column.role == "identifier"]
    parties = [] if any(each.meaning == "borrower" for each in added) else numbered[:1]
    # A dealer or a broker has a number too, and stands behind many records. It may as well be a person.
    parties += [
        each
        for each in book.of("identifier")
        if not each.meaning and each is not book.own(book.table.own) and each.column.values and not each.column.unique
        if subject(each.heading) and not says(subject(each.heading), "thing")
    ]
    for each in parties:
        if each.column.distinct <= MAX_NUMBERED and not each.column.told:
            added[each] = _dimension(each, book, subject(each.heading), draft)
            added[each].declared["personal"] = True
    return added


def add_columns(book: Book, draft: Draft) -> dict[Seen, Entry]:
    added = {}
    for each in book.seen:
        if found := _value(each, book):
            added[each] = _column(each, called(each, book, draft), *found, book, draft)
    if origin := the_one("origination", book, draft):
        if origin not in added:
            alias = meaning_called("origination", book, draft)
            entry = draft.add("columns", "origination date", alias, {"unit": "date"}, owner="origination", on=[origin])
            book.columns[entry.name], added[origin] = origin.plain, entry
        book.originated = added[origin].name
    return added


def _dimension(each: Seen, book: Book, short: str, draft: Draft) -> Entry:
    column, text = each.column, short or label(each.heading)
    values = column.values or ()
    flagged = is_flag(values) and (len(values) == 2 or each.meaning in ("default", "npl"))
    flagged = flagged and each.meaning in ("", "default", "npl") and column.role == "dimension"
    if flagged and not each.meaning:
        text = " ".join(word for word in text.split() if not says(word, "flagging")) or text
    name = called(each, book, draft, "state" if text == "ST" and states(text, values) else spelt_out(text))
    name = replace(name, headings=(*name.headings, text))
    if each.meaning == "borrower":
        spoken = draft.lending.meanings["borrower"].spoken
        own = names(text if not each.says("name") else "borrower")
        name = name if each.called else Called.of(own, each.heading, text)
        name = replace(name, usual=(*name.usual, *spoken))
    last = [word for word in text.split()[1:][-1:] if not says(word, "thing")]  # `type de prêt` is no loan
    last += [word for word in text.split()[:1] if word == "bucket"]  # `Bucket IFRS 9` is the file's own bucket
    name = replace(name, loose=(*name.loose, *last * (not flagged)))
    declared: dict[str, Any] = {"plural": Names(name.label.en, name.label.to("fr")).plural().text}
    if each.meaning != "borrower" and column.role != "identifier":  # a catalog travels with reports, and lists nobody
        declared |= _of_values(each, {name.label.en, name.label.to("fr"), text}, flagged, bool(short), draft.lending)
    if name.label.en == "gender" and (known := {v: _GENDERS[v[0].upper()] for v in values if _GENDER.fullmatch(v)}):
        declared["aliases"] = declared.get("aliases", {}) | known
    entry = draft.add("dimensions", text, name, declared, owner=each.name, on=[each])
    book.cuts[entry.name] = _told_apart(each, book)
    return entry


def _of_values(each: Seen, said: set[str], flagged: bool, shortened: bool, lending: Lending) -> dict[str, Any]:
    """`said` are the dimension's names."""
    values, is_text = each.column.values or (), each.column.type == "text"
    declared: dict[str, Any] = {"order": order} if (order := _order(each, lending)) else {}
    if flagged:
        declared["flag"] = [value for value in values if value.casefold() in YES]
    elif not is_text and each.says("months"):
        declared["unit"] = {"en": "months", "fr": "mois"}
    elif not is_text and len(values) <= FEW_NUMBERS:
        # A bare number is no name in a sentence, and `stage 3` is.
        declared["aliases"] = {value: sorted(f"{word} {value}" for word in said) for value in sorted(values, key=int)}
    elif is_text and not shortened and each.says("identifier") and len(values) <= MAX_ALIASED:
        # The branch is its name, and `branch B03` is still understood.
        declared["aliases"] = {value: [f"{what} {value}"] for value in values if (what := subject(each.heading))}
    elif is_text and (what := kind_of(each.heading)) and len(values) <= FEW_NUMBERS:
        plain = (value for value in values if what not in value.casefold())
        declared["aliases"] = {v: [f"{v} {what}", f"{what} {v}", f"à {what} {v}"] for v in plain}
    elif is_text:
        declared["aliases"] = states(each.heading, values)
    return {key: value for key, value in declared.items() if value}


def _told_apart(each: Seen, book: Book) -> str:
    """Two borrowers of one name are not one exposure."""
    number = book.own(book.table.customer)
    if each.meaning == "borrower" and book.table.namesakes and number and number is not each:
        return f"{each.sql} || coalesce(' (' || {number.sql} || ')', '')"
    return each.plain


def _order(each: Seen, lending: Lending) -> str | list[str] | None:
    values = each.column.values or ()
    if each.meaning == "stage":
        # Only a list says that a later value is a worse one. `POCI` stands outside it.
        stages = {value: found[1] for value in values if (found := _STAGE.fullmatch(value))}
        return sorted(stages, key=stages.__getitem__) if len(set(stages.values())) == len(stages) > 1 else "natural"
    if each.column.type != "text":
        return "natural"
    if each.meaning == "grade" or each.says("rating"):
        grades = {value: _GRADE.fullmatch(value) for value in values}
        if not any(grades.values()):
            return "natural" if values and all(value[0].isdigit() for value in values) else None
        # AAA comes before AA, and A+ before A.
        ranks = {v: (m[1][0].upper(), -len(m[1]), m[2], "+ -".index(m[3] or " ")) for v, m in grades.items() if m}
        rated = [value for value in ranks if value.upper() not in ("NR", "NA", "WR", "NC")]
        return sorted(rated, key=ranks.__getitem__) if len(ranks) >= len(values) - 1 else None
    if each.meaning == "bucket" or each.says("banded") or (values and all(map(_SPAN.fullmatch, values))):
        places = {value: _place(value, lending) for value in values}
        return sorted(values, key=places.__getitem__) if sum(p[0] == 1 for p in places.values()) > 1 else None
    return None


def _place(band: str, lending: Lending) -> tuple[int, float, bool]:
    if not (found := re.search(r"\d+(\.\d+)?", band)):
        return 0 if lending.is_value(band, "sound") else 2, 0, False
    below = "<" in band or words(band).startswith(("less", "under", "below", "up to", "moins"))
    return 1, float(found[0]), not below


def _value(each: Seen, book: Book) -> tuple[str, str] | None:
    """Its expression and its unit, if it is a number or a date of each record."""
    column, table = each.column, book.table
    if column.role == "date":
        is_clock = not each.route and each.name in table.clock
        wanted = not is_clock or (table.row == "event" and not each.says("clock"))
        return (each.plain, "date") if column.type == "date" and wanted else None
    if column.role == "percent":
        return percentage(each), "percent"
    if column.role == "average":
        return each.plain, "number"
    values = column.values or ()
    if column.role != "dimension" or each.meaning or is_flag(values):
        return None
    if column.type == "integer":
        return (each.plain, "number") if not each.says("code") and not each.says("identifier") else None
    spans = [_SPAN.fullmatch(value) for value in values]
    if 0 < len(spans) <= FEW_NUMBERS and len({found and found[2][0].lower() for found in spans}) == 1 and spans[0]:
        cases = " ".join(f"WHEN {literal(found[0])} THEN {int(found[1])}" for found in spans if found)
        return f"CASE {each.sql} {cases} END", "number"
    return None


def percentage(each: Seen) -> str:
    return f"if(abs({each.sql}) >= 1, {each.sql} / 100, {each.sql})" if each.column.mixed else each.sql


def _column(each: Seen, name: Called, value: str, unit: str, book: Book, draft: Draft) -> Entry:
    declared: dict[str, Any] = {"unit": unit}
    if meaning := draft.lending.meanings.get(each.meaning):
        declared |= {"bands": list(map(float, meaning.bands))} if meaning.bands else {}
        declared |= {"worse": meaning.worse} if meaning.worse else {}
    entry = draft.add("columns", label(each.heading), name, declared, owner=each.name, on=[each])
    book.columns[entry.name] = each.plain if value == each.sql else value
    return entry
