"""An import at the terminal: sending it, asking what stands in its way, and telling what came of it."""

import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import say, tell
from iris_wot.cli.watching import with_bar
from iris_wot.errors import IrisError

if TYPE_CHECKING:
    from iris_wot.client import Client, Json

#: After an import, no more columns' totals are shown than this.
_MAX_TOTALS = 7


@dataclass(frozen=True)
class Order:
    """With no file and no table, it is only answers."""

    name: str
    answers: Sequence[str]
    files: Sequence[Path] = ()
    tables: Sequence[str] = ()
    append: bool = False
    replace: bool = False


def bring(order: Order, out: Path | None, as_json: bool, token: str | None, home: Path | None) -> None:
    shared.check_writable(out)
    is_owner, asked = shared.token_of(token) is None, set[str]()
    with shared.server(home, token) as client:
        result = with_bar(client, partial(_send, client, order, is_owner), order.name)
        while not as_json and sys.stdin.isatty() and sys.stdout.isatty() and (given := _interview(result, asked)):
            # Files that have been appended must not be sent again.
            sent = result["loaded"] and order.append
            order = Order(order.name, given) if sent else replace(order, answers=[*order.answers, *given])
            result = with_bar(client, partial(_send, client, order, is_owner), order.name)
        if out and result["loaded"]:
            shared.save(out, client.catalog(order.name)["text"].encode())
        if as_json:
            shared.say_json(result)
        elif result["loaded"]:
            _report(order, result, _described(client, order.name), out)
    if not result["loaded"]:
        tell("\n".join(["Nothing was loaded. Answer this, and run the command again:", *_questions(result)]))
        raise typer.Exit(1)


def describe(data: "Json") -> None:
    if not data["kept"]:
        say("Its files were not kept. To append or to answer, import them all again with --replace.")
    for table in data["tables"]:
        row = table["settings"]["row"]
        say(f"{table['name']}. A row is: {row['choices'][row['value']].lower()}.\n")
        shared.say_table(("Column", "Called", "Role", "Means", "Samples"), map(_column, table["columns"]))
        say()
    _files([file for table in data["tables"] for file in table["files"]])
    _totals(data["totals"])
    if data["questions"]:
        say("\n".join([f"\nTo answer: iris import --name {data['name']}, with", *_questions(data)]))


def _send(client: "Client", order: Order, is_owner: bool) -> "Json":
    if not (order.files or order.tables):
        return client.correct_import(order.name, order.answers)
    # Only the owner may name a path on the server's disk. Anyone else sends the bytes.
    if order.files and not is_owner:
        return client.import_files(order.name, order.files, order.answers, append=order.append, replace=order.replace)
    return client.import_local(
        order.name, order.files, order.answers, tables=order.tables, append=order.append, replace=order.replace
    )


def _described(client: "Client", name: str) -> "Json":
    """The import has succeeded, and must not seem to have failed for want of its totals."""
    try:
        return client.imported(name)
    except IrisError as error:
        tell(f"Its totals cannot be shown. {error}")
        return {"tables": [], "totals": []}


def _interview(result: "Json", asked: set[str]) -> list[str]:
    """The answers that a person at a terminal gives. They may pass over any, and are not asked what can wait."""
    given = []
    for question in result["questions"]:
        if question["key"] in asked or question.get("waits"):
            continue
        asked.add(question["key"])
        values = {str(number): choice["value"] for number, choice in enumerate(question["choices"], 1)}
        say(question["text"])
        for number, choice in enumerate(question["choices"], 1):
            say(f"  {number}. {choice['label']}")
        if typed := typer.prompt("Your answer, or Enter to leave it open", "", show_default=False).strip():
            given.append(f"{question['key']}={values.get(typed, typed)}")
    return given


def _questions(result: "Json") -> list[str]:
    lines = []
    for question in result["questions"]:
        lines.append(f"  {question['text']}" + " (It can wait.)" * bool(question.get("waits")))
        pairs = {f"{question['key']}={choice['value']}": choice for choice in question["choices"]}
        options = {"--replace" if k == "replace=yes" else f"--answer {shlex.quote(k)}": v for k, v in pairs.items()}
        width = max(map(len, options), default=0)
        lines += [
            f"    {option:<{width}}  {'' if choice['label'] == choice['value'] else choice['label']}".rstrip()
            for option, choice in options.items()
        ]
    return lines


def _report(order: Order, result: "Json", data: "Json", out: Path | None) -> None:
    name, files = result["name"], [file for table in data["tables"] for file in table["files"]]
    how = f"has taken in {result['rows']:,} rows" if order.append else f"is loaded, with {result['rows']:,} rows"
    say(f"{name} {how}. IRIS assumed:")
    say("\n".join(shortened(result["assumptions"], [file["name"] for file in files])))
    if len(order.files) > 1:
        say()
        _files([file for file in files if not order.append or file["name"] in (each.name for each in order.files)])
    first = list(dict.fromkeys(each["metric"] for each in data["totals"]))[:_MAX_TOTALS]
    _totals([each for each in data["totals"] if each["metric"] in first])
    if result["questions"]:
        say("\n".join([f"\nTo answer: iris import --name {name}, with", *_questions(result)]))
    say("\nAsk:")
    for example in result["examples"] or ["..."]:
        say(f"  iris ask --catalog {name} {shlex.quote(example)}")
    say(f"\nTo see every column and total: iris catalog data {name}")
    say(f"To correct one: iris import --name {name} --answer role.COLUMN=dimension")
    if out:
        folder = f" --from {shlex.quote(str(order.files[0].parent))}" if order.files else ""
        say(f"To take the catalog over: edit {out}, then iris load {shlex.quote(str(out))}{folder}")


def shortened(assumptions: Sequence[str], files: Sequence[str]) -> list[str]:
    """As lines, under each file's name. What is said of several files in the same words is said once."""
    alike: dict[tuple[bool, str], list[tuple[str, str]]] = {}
    for text in assumptions:
        file, _, said = text.partition(": ")
        file, said = (file, said) if file in files else ("", text)
        alike.setdefault((bool(file), _shape(said) if file else said), []).append((file, said))
    under: dict[str, list[str]] = {}
    for (file, said), *more in alike.values():
        likewise = f" Likewise for {len(more)} more file{'s' * (len(more) > 1)}." * bool(more)
        under.setdefault(file, []).append(f"{'  ' * bool(file)}  - {said}{likewise}")
    return [line for file, lines in under.items() for line in [f"  {file}:"] * bool(file) + lines]


def _shape(note: str) -> str:
    """Without its dates, its counts and its samples. `5 means 5%` and `0.05 means 5%` still differ."""
    note = re.sub(r"(, )([\d.]+) means \2%", r"\1points", note)
    return re.sub(r"\d{4}-\d\d-\d\d|(?<=\): )[\d,]+, the first at line \d+", "", note)


def _column(column: "Json") -> tuple[str, ...]:
    role, means = (column["settings"][stem]["value"] for stem in ("role", "means"))
    return column["name"], column["label"], role, means * (means != "none"), ", ".join(column["samples"][:3])


def _files(files: Sequence["Json"]) -> None:
    if files:
        shared.say_table(("File", "Rows", "Dated"), ((f["name"], f"{f['rows']:,}", _days(f)) for f in files))


def _totals(totals: Sequence["Json"]) -> None:
    rows = [
        (
            " ".join(filter(None, (each["label"], each["part"] and f"({each['part']})"))),
            each["why"] if each["value"] is None else f"{Decimal(each['value']):,f} {each['currency'] or ''}".strip(),
            _days(each),
        )
        for each in totals
    ]
    if rows:
        say()
        shared.say_table(("IRIS read", "Total", "Dated"), rows)


def _days(dated: "Json") -> str:
    return " to ".join(dict.fromkeys((dated["first"], dated["last"])))
