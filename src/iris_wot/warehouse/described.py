"""An import as its importer is shown it. Whatever can be changed comes with the key of the answer that changes it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from iris_wot.warehouse.catalog import NO_CURRENCY, Catalog
from iris_wot.warehouse.drafting.draft import LENDING
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.studied import (
    CURRENCY,
    SUMMED,
    Imported,
    KeptFile,
    StudiedColumn,
    StudiedTable,
)
from iris_wot.warehouse.importing.answers import AUTO

Json = dict[str, Any]

_NONE = "none"
#: By the part of an answer's key before the column, its values with their words.
_CHOICES: dict[str, dict[str, str]] = {
    "row": {
        "record": "A loan or an account, once",
        "snapshot": "A loan or an account at a date",
        "event": "Something that happened",
        "total": "A total for some group, or an entry in a list",
    },
    "role": {
        "dimension": "Group",
        "identifier": "Identifier",
        "amount": "Amount",
        "count": "Count",
        "average": "Averaged",
        "percent": "Percentage",
        "date": "Date",
        "skip": "Left out",
    },
    "unit": {"money": "Money", "number": "Not money"},
    "scale": {"1": "Units", "1000": "Thousands", "1000000": "Millions", "1000000000": "Billions"},
    "kind": {"stock": "Stock", "flow": "Flow"},
    "percent": {"points": "4.5 is 4.5%", "fraction": "0.045 is 4.5%", "mixed": "Both 4.5 and 0.045 are 4.5%"},
    "dates": {AUTO: "As the cells show", "dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "currencies": {AUTO: "Convert if there are rates", "apart": "Keep apart", "converted": "Converted already"},
}


def described(catalog: Catalog, imported: Imported | None, lending: Lending, *, samples: bool) -> Json:
    """`imported` is None where the files were not kept."""
    study = imported or Imported()
    meanings = {_NONE: "–"} | {name: each.label().en for name, each in lending.meanings.items()}
    meanings[CURRENCY] = CURRENCY
    currency = "" if catalog.currency == NO_CURRENCY else catalog.currency
    answers = dict(study.answers)
    for table in study.tables:
        answers |= {key + _aim(study, table): value for key, value in table.answers.items()}
    return {
        "name": catalog.name,
        "as_of": catalog.as_of,
        "kept": imported is not None,
        "currency": _setting("currency", currency),
        "tables": [_table(catalog, study, table, meanings, samples) for table in study.tables],
        "meanings": {name: each.holds for name, each in lending.meanings.items()} | {CURRENCY: "group"},
        "questions": [
            {
                "key": key,
                "text": question.text.en,
                "choices": [{"value": value, "label": label.en} for value, label in question.choices.items()],
                "waits": True,
            }
            for key, question in catalog.open_questions.items()
        ],
        "answers": answers,
        "examples": list(catalog.examples),
    }


def _setting(key: str, value: str, choices: Mapping[str, str] | None = None) -> Json:
    """With no choices, it takes any text."""
    return {"key": key, "value": value, "choices": choices and {**choices, value: choices.get(value, value)}}


def _aim(study: Imported, table: StudiedTable) -> str:
    return f"@{table.name}" * (len(study.tables) > 1)


def _table(catalog: Catalog, study: Imported, table: StudiedTable, meanings: Mapping[str, str], samples: bool) -> Json:
    aim, clock = _aim(study, table), table.columns.get(table.clock[0])
    dates = {each.heading: each.heading for each in table.of("date")} | {_NONE: "No column: each file has one date"}
    settings = {
        "row": _setting(f"row{aim}", table.row, _CHOICES["row"]),
        "date": _setting(f"date{aim}", clock.heading if clock else _NONE, dates),
    }
    if not table.rates and any(each.meaning == CURRENCY for each in table.columns.values()):
        told = table.answers.get("currencies", AUTO)
        settings["currencies"] = _setting(f"currencies{aim}", told, _CHOICES["currencies"])
    columns = [
        {
            **each.model_dump(include={"name", "heading", "type", "why", "distinct", "empty"}),
            "label": _label(catalog, table, each),
            "samples": list(each.samples) if samples else [],
            "settings": dict(_column_settings(catalog, table, each, aim, meanings)),
        }
        for each in table.columns.values()
    ]
    namesakes = Counter(file.name for file in study.files)
    files = [_file(catalog, study, table, file, namesakes[file.name] == 1) for file in table.files]
    return {
        "name": table.name,
        "rows": sum(file.rows for file in table.files),
        "key": table.own and table.columns[table.own].heading,
        "settings": settings,
        "files": sorted(files, key=lambda file: file["last"]),
        "columns": columns,
    }


def _file(catalog: Catalog, study: Imported, table: StudiedTable, file: KeptFile, alone: bool) -> Json:
    """An answer is aimed at a file by its name. With none, it is for the last file of the only table."""
    aim = f"@{file.name}" if alone else "" if file is table.files[-1] and len(study.tables) == 1 else None
    days = sorted(file.kept_days)
    summed = sorted(table.of(*SUMMED), key=lambda each: each.meaning != "balance") if not table.rates else []
    # A control total is of a column as it is written, which means nothing across currencies, or actual and budget.
    controls = {
        f"control.{each.name}": each.heading
        for each in summed
        if each.name in file.declared.columns
        and not (each.priced and file.currencies[1:])
        and not any(catalog.metrics[name].apart for name in _sums(catalog, table, each))
    }
    controls["control.rows"] = "Number of rows"
    return {
        "name": file.name,
        "sheet": ", ".join(file.declared.sheet),
        "rows": file.rows,
        "first": days[0],
        "last": days[-1],
        "dated": file.dated,
        "replaced": list(file.replaced),
        "as_of": None if aim is None or file.dated == "column" else _setting(f"as_of{aim}", str(days[-1])),
        "controls": {} if aim is None else {key + aim: heading for key, heading in controls.items()},
        "reconciled": [text.en for text in file.reconciled],
        "notes": list(file.notes),
    }


def _column_settings(
    catalog: Catalog, table: StudiedTable, column: StudiedColumn, aim: str, meanings: Mapping[str, str]
) -> Iterator[tuple[str, Json]]:
    values = {
        "name": table.answers.get(f"name.{column.name}", ""),
        "role": column.role,
        "means": column.meaning or _NONE,
    }
    declared = next(filter(None, (file.declared.columns.get(column.name) for file in reversed(table.files))), None)
    if column.role == "amount":
        times = int(declared.times or 1) if declared else 1
        values |= {"unit": "money" if column.priced else "number", "scale": str(times)}
    if column.role in SUMMED and (kind := _kind(catalog, table, column)):
        values["kind"] = kind
    if column.role == "percent" and column.points is not None:
        values["percent"] = "mixed" if column.mixed else "points" if column.points else "fraction"
    if column.type == "date":
        values["dates"] = table.answers.get(f"dates.{column.name}", AUTO)
    for stem, value in values.items():
        yield stem, _setting(f"{stem}.{column.name}{aim}", value, meanings if stem == "means" else _CHOICES.get(stem))


def _reads(expression: str | None, fact_table: str, table: StudiedTable, column: StudiedColumn) -> bool:
    """Whether an expression of a fact is that column, the fact's own or one that is joined to it."""
    *route, name = (expression or "").replace('"', "").lstrip("(").split(" ")[0].split(".")
    return name == column.name and (route[-1] if route else fact_table) == table.name


def _sums(catalog: Catalog, table: StudiedTable, column: StudiedColumn) -> Iterator[str]:
    for name, metric in catalog.metrics.items():
        plain = metric.kind == "sum" and not (metric.where or metric.fact.endswith(LENDING))
        if plain and _reads(metric.value, catalog.facts[metric.fact].table, table, column):
            yield name


def _kind(catalog: Catalog, table: StudiedTable, column: StudiedColumn) -> str | None:
    own = (catalog.facts[catalog.metrics[name].fact] for name in _sums(catalog, table, column))
    return next((fact.kind for fact in own if fact.table == table.name), None)


def _label(catalog: Catalog, table: StudiedTable, column: StudiedColumn) -> str:
    """What reports call it."""
    labels = [catalog.metrics[name].label for name in _sums(catalog, table, column)]
    for fact in catalog.facts.values():
        for known, listed in ((catalog.dimensions, fact.dimensions), (catalog.columns, fact.columns or {})):
            labels += [known[name].label for name, sql in listed.items() if _reads(sql, fact.table, table, column)]
    return labels[0].en if labels else column.heading
