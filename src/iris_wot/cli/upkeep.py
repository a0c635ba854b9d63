"""Commands that look after an installation."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from iris_wot.cli import shared
from iris_wot.cli.shared import HomeOption, JsonOption, TokenOption, say

app = typer.Typer(rich_markup_mode=None)

FileArgument = Annotated[Path, typer.Argument(metavar="FILE.zip")]


@app.command()
def backup(file: FileArgument, as_json: JsonOption = False, token: TokenOption = None, home: HomeOption = None) -> None:
    """Save the ledger, the warehouse, the traces and the keys in one file, while runs go on."""
    shared.check_writable(file)
    with shared.server(home, token) as client:
        made = client.back_up(file)
    if as_json:
        shared.say_json({"file": str(file), "made": made["made"], "runs": made["ledger"]["runs"]})
        return
    say(f"Saved {file}, with {made['ledger']['runs']:,} runs. It holds the signing keys and all data: keep it safe.")


@app.command()
def restore(file: FileArgument, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Restore a backup into a new home."""
    from iris_wot.hive.backup.restoring import restore
    from iris_wot.home import Home

    place = Home.open(home)
    manifest = restore(file, place)
    if as_json:
        shared.say_json({"home": str(place.root), "made": manifest.made, "runs": manifest.ledger["runs"]})
        return
    say(f"Restored {manifest.ledger['runs']:,} runs into {place.root}, as they were at {manifest.made}.")


@app.command()
def doctor(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Check the installation, and say what to mend. Exit 1 if anything is wrong."""
    from iris_wot.home import Home
    from iris_wot.server.doctor import examine

    results = []
    for result in examine(Home.open(home)):
        results.append(result)
        if not as_json:
            say(f"{'ok' if result.ok else 'FAULT':<6}{result.check:<14}{result.message}")
    well = all(result.ok for result in results)
    if as_json:
        shared.say_json({"ok": well, "checks": list(map(asdict, results))})
    raise typer.Exit(0 if well else 1)
