"""`iris tieout`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.asking import describe, save_report, watch
from iris_wot.cli.shared import HomeOption, JsonOption, ModelOption, ModelUrlOption, TokenOption, say
from iris_wot.errors import Invalid

if TYPE_CHECKING:
    from iris_wot.client import Json

app = typer.Typer(rich_markup_mode=None)

_PAGE = (".html", ".htm")
_ENDINGS = (".docx", ".pptx", ".md", ".txt", ".pdf", ".xlsx", ".csv")


@app.command()
def tieout(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Word, PowerPoint, Markdown or text file.")],
    catalog: Annotated[str | None, typer.Option(metavar="NAME", help="Else demo, or an export's own.")] = None,
    period: Annotated[
        str | None, typer.Option(help="What the paper is about, such as 2026-Q3. An export of IRIS needs none.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the copy with comments; or, ending in .html, for the page.")
    ] = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    as_json: JsonOption = False,
    token: TokenOption = None,
    home: HomeOption = None,
) -> None:
    """Hold each number of a paper against the data. Exit 1 if any differs."""
    from iris_wot.documents import paper_in
    from iris_wot.jobs.tieout.files.formats import read_paper

    # A mistake in the file is reported without waiting for a server.
    paper = read_paper(paper_in(file), shared.plain(file.name))
    if not (period or paper.exported_from):
        raise Invalid("Say which period the paper is about, with --period 2026-Q3, 2026-09 or 2026.")
    shared.check_writable(out)
    ending = out.suffix.lower() if out else ""
    if out and out.exists() and out.samefile(file):
        raise Invalid(f"--out would replace {file}. Name another file.")
    if ending in _ENDINGS and ending not in (file.suffix.lower(), f".{paper.format}"):
        raise Invalid(f"End --out with .{paper.format} for the copy with comments, or with .html for the page.")
    with shared.server(home, token, model, model_url) as client:
        run = watch(client, client.tie_out(file, catalog=catalog, period=period))
        found = client.numbers(run["id"]) if run["report_sha256"] else {"counts": {}, "numbers": [], "unread": []}
        saved, both = [], not (out or as_json)
        if run["report_sha256"] and (both or ending in _PAGE):
            saved.append(f"Page: {save_report(client, run, out)}")
        if run["report_sha256"] and (both or (out and ending not in _PAGE)):
            copy = client.paper(run["id"])
            shared.save(path := out or Path(copy.name), copy)
            saved.append(f"Copy with comments: {path}")
    if as_json:
        shared.say_json(run | found)
    else:
        _list(found)
        describe(run, summary=False)
        say("\n".join(saved))
    if run["state"] != "parked" or found["counts"]["differs"]:
        raise typer.Exit(1)


def _list(found: "Json") -> None:
    for status in ("untied", "differs"):
        for at, each in enumerate(number for number in found["numbers"] if number["status"] == status):
            has = f"The data has {each['shown'] or each['value']}." if each["value"] is not None else ""
            say(f"\n{status.capitalize()}:\n" * (not at) + f"  {each['text']} ({each['id']}, {each['place']})")
            say(f"    {' '.join(filter(None, (has, each['reading'], each['note'])))}")
    if found["counts"]:
        say("\n" + ", ".join(f"{status}: {count:,}" for status, count in found["counts"].items()).capitalize() + ".")
    for line in found["unread"]:
        say(line)
