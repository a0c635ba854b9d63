"""Commands that bring data in, and look after catalogs."""

from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import importing, shared
from iris_wot.cli.shared import HomeOption, JsonOption, TokenOption, say
from iris_wot.errors import Forbidden, Invalid

app = typer.Typer(rich_markup_mode=None)
catalog = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Look after catalogs, and the names that users save on them."
)
app.add_typer(catalog, name="catalog")

NameOption = Annotated[str, typer.Option("--name", metavar="NAME", help="The catalog to make, or your own to change.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME")]
SavedArgument = Annotated[str, typer.Argument(metavar="SAVED", help="The saved name, in quotes.")]
ByOption = Annotated[str | None, typer.Option(metavar="USER", help="Whose, where several users have saved that name.")]
AnswerOption = Annotated[
    list[str] | None,
    typer.Option(
        "--answer",
        metavar="KEY=VALUE",
        help="Answer a question or correct a guess: kind=stock, kind.fees=flow, dates=dmy, currency=EUR, "
        "sheet=Loans, date=COLUMN, role.COLUMN=dimension. It repeats.",
    ),
]
ReplaceOption = Annotated[
    bool,
    typer.Option("--replace", help="Replace your catalog even if that drops dates. With --append, those dates."),
]
DraftOption = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Also write the catalog here, to edit.")
]


@app.command("import")
def import_files(
    name: NameOption,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="CSV, TSV, xlsx or Parquet, compressed or not.")
    ] = None,
    append: Annotated[bool, typer.Option("--append", help="Add the files to what your catalog has.")] = False,
    answer: AnswerOption = None,
    replace: ReplaceOption = False,
    out: DraftOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Load files, all or none, and draft and register their catalog. With no file, answer for those that it has."""
    if not files and (append or replace or not answer):
        raise Invalid("Name a file to import. With no file, give only --answer KEY=VALUE.")
    for file in files or ():
        if not file.is_file():
            raise Invalid(f"There is no file {file}. Name a CSV, TSV, xlsx or Parquet file.")
        if out and out.resolve() == file.resolve():
            raise Invalid(f"--out would write the catalog over {file}. Name another file.")
    order = importing.Order(name, answer or [], files=files or [], append=append, replace=replace)
    importing.bring(order, out, as_json, token, home)


@catalog.command("data")
def show_data(
    name: NameArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None
) -> None:
    """Show your import's files and columns, the totals that IRIS read, and its open questions."""
    with shared.server(home, token) as client:
        found = client.imported(name)
    shared.say_json(found) if as_json else importing.describe(found)


@catalog.command()
def draft(
    tables: Annotated[list[str], typer.Argument(metavar="TABLE...", help="`table` or `database.table`.")],
    name: NameOption,
    answer: AnswerOption = None,
    replace: ReplaceOption = False,
    out: DraftOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Draft and register a catalog for tables in the ClickHouse server at clickhouse_url."""
    importing.bring(importing.Order(name, answer or [], tables=tables, replace=replace), out, as_json, token, home)


@catalog.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="CATALOG.yaml")],
    directory: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Where its files are. The default is beside it.")
    ] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Find duplicate keys, joins that multiply rows, unknown columns and bad rows. Nothing is loaded."""
    if not file.is_file():
        raise Invalid(f"There is no file {file}. Name a catalog's file; `iris catalog show NAME` prints a loaded one.")
    with shared.server(home, token) as client:
        found = client.check_catalog(file, directory)
    if as_json:
        shared.say_json(found)
    else:
        for fault in (*found["faults"], *found["warnings"]):
            say(f"{fault['code']} at {fault['where']}: {fault['message']}")
        say(f"{file} fits its data." if found["ok"] else f"Faults: {len(found['faults'])}.")
    raise typer.Exit(not found["ok"])


@catalog.command("list")
def list_catalogs(as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """The catalogs that questions can name."""
    with shared.server(home, token) as client:
        found = [client.catalog(name) for name in client.catalogs()]
    if as_json:
        shared.say_json({"catalogs": [{key: each[key] for key in each if key != "text"} for each in found]})
        return
    rows = [
        (c["name"], c["title"], c["as_of"], len(c["metrics"]), len(c["dimensions"]), c["importer"], c["access"])
        for c in found
    ]
    shared.say_table(("Name", "Title", "As of", "Metrics", "Dimensions", "Imported by", "Access"), rows)


@catalog.command()
def show(
    name: NameArgument,
    out: shared.OutOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Print a catalog's file, to read or to edit."""
    shared.check_writable(out)
    with shared.server(home, token) as client:
        found = client.catalog(name)
    if "text" not in found:
        raise Forbidden("A catalog's file may name values outside your scope, so only its importer is shown it.")
    if out:
        shared.save(out, found["text"].encode())
    if as_json:
        shared.say_json(found)
    elif not out:
        say("\n".join(found["text"].splitlines()))


@catalog.command()
def share(
    name: NameArgument,
    min_cell: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Withhold groups of fewer customers. At first it is 5. 1 withholds none."
        ),
    ] = None,
    hide: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Hide this too, beside the names. It repeats.")
    ] = None,
    show: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Show this, though it was hidden. It repeats.")
    ] = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Open an upload to other users, with its names hidden and its small groups withheld."""
    with shared.server(home, token) as client:
        found = client.share(name, min_cell=min_cell, hide=hide or (), show=show or ())
    if as_json:
        shared.say_json(found)
        return
    say(f"{name} is shared. Other users can ask about it, within their own scope.")
    small = f"Groups of fewer than {found['min_cell']} {found['counts']} are withheld from them."
    say(small if found["min_cell"] > 1 else "No group is withheld, however small.")
    say(f"Hidden: {', '.join(found['hidden'] + found['hidden_metrics']) or 'nothing'}.")
    if set(found["hidden"]) - set(found["always_hidden"]):
        say("To show one that names nobody, add --show COLUMN.")
    if shown := [each for each in found["dimensions"] if each not in found["hidden"]]:
        say(f"They see the values of: {', '.join(shown)}. To hide one, add --hide COLUMN.")


@catalog.command()
def unshare(
    name: NameArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None
) -> None:
    """Make an upload private again. Reports that others made from it stay."""
    with shared.server(home, token) as client:
        found = client.unshare(name)
    shared.say_json(found) if as_json else say(f"{name} is private to {found['importer']}.")


@catalog.command()
def remove(name: NameArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """Remove a catalog and its data. Reports that were made from it stay."""
    with shared.server(home, token) as client:
        found = client.remove_catalog(name)
    shared.say_json(found) if as_json else say(f"{name} is removed.")


@catalog.command()
def definitions(
    name: NameArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None
) -> None:
    """List the saved names: yours and those adopted, or everyone's for the catalog's owner."""
    with shared.server(home, token) as client:
        found = client.definitions(name)
    if as_json:
        shared.say_json(found)
    elif not found["definitions"]:
        say(f'No name is saved on {name}. To save one: iris ask --catalog {name} "define ... as ..."')
    else:
        rows = [
            (d["name"], d["by"], "yes" if d["adopted"] else "no", d["meaning"] or f"Unusable. {d['problem']}")
            for d in found["definitions"]
        ]
        shared.say_table(("Name", "By", "Adopted", "Means"), rows)


@catalog.command()
def adopt(
    name: NameArgument,
    saved: SavedArgument,
    by: ByOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Give a user's saved name to everyone, as a governed definition."""
    with shared.server(home, token) as client:
        found = client.adopt(name, saved, by=by)
    shared.say_json(found) if as_json else say(
        f"Adopted from {found['by']}: “{found['name']}” means {found['meaning']}."
    )


@catalog.command()
def forget(
    name: NameArgument,
    saved: SavedArgument,
    by: ByOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Forget a saved name. Reports that used it stay as they are."""
    with shared.server(home, token) as client:
        found = client.forget(name, saved, by=by)
    shared.say_json(found) if as_json else say(f"“{found['name']}” is forgotten.")
