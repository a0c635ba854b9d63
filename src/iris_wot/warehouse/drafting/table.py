"""Everything that is worked out about one table, step by step."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.fields import MEASURES, Field, read_fields
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.kinds import Kind, drop_repeated, read_kinds
from iris_wot.warehouse.drafting.survey import Survey, distinct
from iris_wot.warehouse.drafting.tidying import tidy
from iris_wot.warehouse.drafting.timeline import Timeline, read_timeline
from iris_wot.warehouse.drafting.units import Units, read_units
from iris_wot.warehouse.drafting.words import subject, term, whom
from iris_wot.warehouse.files.grids import Grid


@dataclass(frozen=True)
class Study:
    grids: list[Grid]
    rows: int
    fields: list[Field]
    timeline: Timeline
    units: Units
    kind: Kind
    """Of the rows themselves."""
    kinds: dict[Field, Kind]
    own: Field | None
    """The identifier that says what a row is."""
    customer: Field | None
    """What tells customers apart."""
    declared: dict[str, Any]
    """The catalog's table, but for where it lies."""

    def of(self, *roles: str) -> list[Field]:
        return [each for each in self.fields if each.role in roles]


def study(
    grids: Sequence[Grid], name: str, interview: Interview, progress: Callable[[float], Any], *, private: bool
) -> Study:
    """Only in a `private` catalog can names be shown."""
    tidied = tidy(grids, interview, progress)
    found = tidied.survey
    fields = read_fields(found, interview)
    timeline = read_timeline(fields, found.rows, f"{tidied.title} ; {name}", interview)
    drop_repeated(fields, timeline)
    units = read_units(fields, tidied.title, interview)
    kind, kinds = read_kinds(fields, timeline, found.sampled, interview)
    own, key = _identity(found, fields, timeline, kind, interview)
    _tell_roles(found, fields, interview, private)
    customer = _customer(fields, own)

    used = [each for each in fields if each.role != "skip" or each is customer]
    if all(each.role == "skip" for each in used):
        raise Invalid(f"{found.origin} has no column that can be used. Answer role.COLUMN=dimension for one.")
    tests = [f"{term(units.kept[0].name)} IN ({units.kept[1]})"] if units.kept else []
    declared = {
        **tidied.table,
        "where": " AND ".join(tests),
        "key": key,
        "columns": {each.name: _column(each) for each in used},
    }
    declared = {key: value for key, value in declared.items() if value}
    return Study(tidied.grids, found.rows, fields, timeline, units, kind, kinds, own, customer, declared)


def _customer(fields: Sequence[Field], own: Field | None) -> Field | None:
    """An identifier before a name, which two customers may share and one may spell in two ways."""
    texts = [each for each in fields if each.role in ("identifier", "dimension", "skip") and each.distinct]
    named = [each for each in texts if whom(each.heading) == "customer" and not each.holds_categories]
    named = named or [each for each in texts if each.says("surname") and each.role == "skip"]
    # A bare `ID` that comes back from row to row may well be a customer's, and is safer to count than rows.
    bare = [each for each in texts if each.role == "identifier" and not subject(each.heading) and each is not own]
    named = named or [each for each in bare if each.distinct < len(each.tally.codes) - each.empty]
    return max(
        named,
        key=lambda each: (2 * each.empty < len(each.tally.codes), each.says("identifier"), each.distinct),
        default=None,
    )


def _column(each: Field) -> str | dict[str, Any]:
    declared = each.declared | ({"header": each.heading} if each.heading != each.name else {})
    return declared if len(declared) > 1 else str(declared["type"])


def _identity(
    found: Survey, fields: Sequence[Field], timeline: Timeline, kind: Kind, interview: Interview
) -> tuple[Field | None, list[str]]:
    """What a row is, and the key if one holds."""
    if not found.sampled and (repeats := found.rows - distinct(*(each.codes for each in found.columns))):
        interview.assume(f"Rows that repeat another in every column are kept and counted: {repeats:,}.")
    within = [timeline.days] if kind == "stock" else []
    sizes = {each: distinct(each.tally.codes, *within) for each in fields if each.role == "identifier"}
    own = max(sizes, key=lambda each: (sizes[each], bool(subject(each.heading)), not each.is_party), default=None)
    if own is None or sizes[own] < 0.9 * found.rows:
        return None, []
    if sizes[own] < found.rows:
        extra = found.rows - sizes[own]
        interview.assume(f"{own.heading!r} is nearly a key. Rows that repeat one are kept and counted: {extra:,}.")
    if sizes[own] < found.rows or own.empty or found.sampled:
        return own, []
    return own, [each.name for each in (*(timeline.fields if within else ()), own)]


def _tell_roles(found: Survey, fields: Sequence[Field], interview: Interview, private: bool) -> None:
    told = {
        "dimension": "To break down and filter by",
        "amount": "Amounts, which are summed",
        "count": "Counts, which are summed",
        "average": "Averaged, and never summed",
        "identifier": "Identifiers and customers, which are counted and never shown",
    }
    for role, words in told.items():
        if headings := [each.heading for each in fields if each.role == role]:
            interview.assume(f"{words}: {listed(headings)}.")
    left = defaultdict(list)
    for each in fields:
        if each.role == "skip":
            left[each.why].append(each.heading)
        elif each.role in MEASURES and len(lines := found.lines[each.tally.holding(["", *each.tally.markers])]):
            # A workbook gives a cell that holds an error as an empty one.
            how = listed(sorted(each.tally.markers)) or "empty, or a spreadsheet's error"
            interview.assume(f"Rows with no {each.heading!r} ({how}): {len(lines):,}, the first at line {lines[0]}.")
        if private and each.role == "identifier" and each.is_party and not each.told and not each.says("identifier"):
            choices = {"identifier": "No, only count them", "dimension": "Yes, in my own reports"}
            interview.ask(f"role.{each.name}", f"Should reports show the names in {each.heading!r}?", choices)
    for why, headings in left.items():
        interview.assume(f"Left out ({why}): {listed(headings)}.")
