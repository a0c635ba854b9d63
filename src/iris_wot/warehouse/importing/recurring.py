"""An event that stands in two files, as when it was sent again under another day."""

from collections.abc import Mapping

from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.studied import Imported
from iris_wot.warehouse.layout import RECORD
from iris_wot.warehouse.loading.extension import Extension
from iris_wot.warehouse.loading.stage import Stage


def refuse_recurring(
    stage: Stage, built: Mapping[str, str], imported: Imported, added: Extension | None, interview: Interview
) -> None:
    """Within each file its identifier stands once, so the load's own check of a key does not see it."""
    for table in imported.tables:
        if not (table.row == "event" and table.own and table.keyed and table.files[1:]):
            continue
        interview.hear(table.answers, table.headings)
        facts = [name for name, fact in stage.catalog.facts.items() if fact.table == table.name and fact.record]
        if not facts or interview.answer("repeats") == "keep" or (added and added.table != table.name):
            continue
        rows = built[min(facts, key=lambda name: bool(stage.catalog.facts[name].where))]
        # The earlier files have been held against each other already.
        since = min(file.days[0] for file in table.files[added.part if added else 0 :])
        again = stage.select(
            f"SELECT toString({RECORD}) FROM {rows} WHERE {RECORD} IN (SELECT {RECORD} FROM {rows} "
            f"WHERE _day >= toDate32('{since}')) GROUP BY {RECORD} HAVING count() > 1 ORDER BY 1 LIMIT 3"
        )
        if again:
            interview.subject, interview.about = "", f"@{table.name}" * bool(imported.tables[1:])
            text = (
                f"Some values of {table.columns[table.own].heading!r} stand in more than one file, such as "
                f"{listed(value for (value,) in again)}, and would be counted twice. Take them out of one file, or "
                "send one file for all those days with --replace. Or are they different rows?"
            )
            interview.block("repeats", text, {"keep": "They only share a number: add them all"})
