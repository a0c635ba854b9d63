"""The rows that a join leaves without a match, on either side."""

from collections.abc import Sequence

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.links import Link
from iris_wot.warehouse.drafting.studied import Imported
from iris_wot.warehouse.layout import BLANK
from iris_wot.warehouse.loading.stage import Stage


def tell_unmatched(stage: Stage, imported: Imported, links: Sequence[Link], interview: Interview) -> None:
    tables, studied = stage.catalog.tables, {table.name: table for table in imported.tables}
    interview.subject = ""
    for link in links:
        by, key = tables[link.source].references[link.target].by, tables[link.target].key
        ours, theirs = (f"({', '.join(map(quoted, columns))})" for columns in (by, key))
        source, target = stage.kept(link.source), stage.kept(link.target)
        # A date that the other table lacks altogether is no fault of its rows.
        days = f"WHERE {quoted(by[-1])} IN (SELECT {quoted(key[-1])} FROM {target})" * link.dated
        lost = f"countIf(NOT ifNull({ours} IN (SELECT {theirs} FROM {target}), 0))"
        ((rows, alone),) = stage.select(f"SELECT count(), {lost} FROM {source} {days}")
        ((unused,),) = stage.select(f"SELECT countIf({theirs} NOT IN (SELECT {ours} FROM {source})) FROM {target}")
        heading = studied[link.source].columns[link.by].heading
        said = f"{link.target} is joined to {link.source} on {heading!r}, and no row is multiplied. "
        said += f"Rows of {link.source} with no match: {alone:,} of {rows:,}" + f", kept under {BLANK}" * bool(alone)
        interview.assume(f"{said}. Rows of {link.target} that match none: {unused:,}.")
