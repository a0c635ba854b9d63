"""From a file as people lay it out to a plain table: one header, and nothing under it but data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.outline import outline, title
from iris_wot.warehouse.drafting.survey import Survey, survey
from iris_wot.warehouse.drafting.totals import drop_totals
from iris_wot.warehouse.files.grids import Grid


@dataclass(frozen=True)
class Tidied:
    survey: Survey
    grids: list[Grid]
    title: str
    table: dict[str, Any]
    """The keys of the catalog's `Table` with which a load reads the same rows."""
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the heading in the survey, the keys of its `Column` with which a load reads the same cells."""
    reconciled: tuple[Text, ...] = ()
    """A sentence for each of the file's own totals that the rows were held against."""


def tidy(grids: Sequence[Grid], interview: Interview, progress: Callable[[float], Any]) -> Tidied:
    sheets = outline(grids, interview)
    found = survey(sheets, progress)
    if found.sampled:
        interview.assume(f"The draft rests on a sample of {found.rows:,} rows. All are loaded.")
    for line, row in (note for sheet in sheets for note in sheet.notes[:3]):
        interview.assume(f"Line {line} is a note under the table, and is left out: {listed([''.join(row).strip()])}.")
    table = drop_totals(found, interview)
    return Tidied(found, [sheet.grid for sheet in sheets], title(sheets[0]), table)
