"""`iris export`."""

from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, RunArgument, TokenOption
from iris_wot.errors import Invalid

FORMATS = ("pdf", "docx", "pptx", "xlsx", "csv", "html")


def export(
    run: RunArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Its ending gives the format.")] = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="|".join(FORMATS), help="Without --out, the default is pdf.")
    ] = None,
    table: Annotated[int, typer.Option(min=1, metavar="N", help="Which table a CSV file holds.")] = 1,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Save a report as PDF, Word, PowerPoint, Excel, CSV or HTML. Until it is published, it is marked as a draft."""
    ending = out.suffix[1:].lower() if out else "pdf"
    form = (form or ending).lower()
    if form not in FORMATS:
        raise Invalid(f"IRIS cannot write {form!r} files. End --out with one of .{', .'.join(FORMATS)}.")
    if out and ending in FORMATS and ending != form:
        raise Invalid(f"{out} is no name for a {form} file. Leave out --format, or change the ending.")
    shared.check_writable(out)
    with shared.server(home, token) as client:
        file = client.export(shared.find_run(client, run)["id"], form, table=table)
    path, draft = out or Path(file.name), Path(file.name).stem.endswith("-draft")
    shared.save(path, file)
    if as_json:
        shared.say_json({"file": str(path), "format": form, "draft": draft})
    else:
        shared.say(f"Saved {path}" + (", marked as a draft: the report is not published." if draft else "."))
