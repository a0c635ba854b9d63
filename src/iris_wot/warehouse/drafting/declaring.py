"""A studied table as a catalog declares it: its files, its key and its joins."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from iris_wot.warehouse.catalog import NO_CURRENCY, Column, Reference, Table
from iris_wot.warehouse.drafting.spellings import plain
from iris_wot.warehouse.drafting.studied import CURRENCY, KeptFile, StudiedTable, outside


def declared(
    table: StudiedTable, key: Sequence[str], references: Mapping[str, Reference], kept: str, currency: str
) -> dict[str, Any]:
    """`kept` is a test that the rows of every file must meet."""
    types = {name: column.type for file in table.files for name, column in file.declared.columns.items()}
    types |= {name: table.columns[name].type for name in types.keys() & table.columns.keys()}
    parts = []
    for file in table.files:
        columns = {name: _column(table, file, name, kind, currency) for name, kind in types.items()}
        tests = [*([_unreplaced(table, file)] if file.replaced else []), *filter(None, [kept])]
        parts.append(file.declared.model_copy(update={"columns": columns, "where": " AND ".join(tests) or None}))
    first, *more = parts
    also = [
        each.model_copy(update={"columns": {n: c for n, c in each.columns.items() if c != first.columns[n]}})
        for each in more
    ]
    whole = first.model_copy(update={"key": tuple(key), "references": dict(references)})
    return _written(whole) | ({"also": list(map(_written, also))} if also else {})


def spelt_alike(table: StudiedTable, name: str, usual: Sequence[str]) -> StudiedTable:
    """With a column of text whose values are spelt as another table spells them."""
    column, spelling = table.columns[name], {plain(value): value for value in usual}
    respell = {v: spelling[plain(v)] for v in column.values or () if v not in usual and plain(v) in spelling}
    if len({respell.get(value, value) for value in column.values or ()}) < len(column.values or ()):
        respell = {}  # the file tells `Aa` from `AA`
    files = []
    for file in table.files:
        if respell and (own := file.declared.columns.get(name)):
            merged = {stray: respell.get(value, value) for stray, value in own.respell.items()} | respell
            columns = file.declared.columns | {name: own.model_copy(update={"respell": merged})}
            file = file.model_copy(update={"declared": file.declared.model_copy(update={"columns": columns})})
        files.append(file)
    values = column.values and tuple(respell.get(value, value) for value in column.values)
    columns_ = table.columns | {name: column.model_copy(update={"type": "text", "values": values})}
    return table.model_copy(update={"files": tuple(files), "columns": columns_})


def _column(table: StudiedTable, file: KeptFile, name: str, kind: Any, currency: str) -> Column:
    if own := file.declared.columns.get(name):
        if (own.type, kind) == ("integer", "text"):
            # As text, this file's `3.0` must still be the 3 that it was.
            studied = table.columns[name]
            whole = [value for value in studied.values or () if value.lstrip("-").isdigit()]
            respell = {value + end: own.respell.get(value, value) for value in whole for end in studied.decimals}
            own = own.model_copy(update={"respell": own.respell | respell})
        return own.model_copy(update={"type": kind})
    # A file that has no column of currencies is all in the catalog's.
    is_currency = name in table.columns and table.columns[name].meaning == CURRENCY and currency != NO_CURRENCY
    return Column(type=kind, value=currency if is_currency else "")


def _unreplaced(table: StudiedTable, file: KeptFile) -> str:
    runs = (list(days) for gone, days in groupby(file.days, set(file.replaced).__contains__) if gone)
    return outside(table.day, runs)


def _written(table: Table) -> dict[str, Any]:
    written = table.model_dump(mode="json", exclude_defaults=True)
    if columns := written.pop("columns", None):
        written["columns"] = {name: each if len(each) > 1 else each["type"] for name, each in columns.items()}
    return written
