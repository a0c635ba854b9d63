"""`iris user`. These need the ledger alone, so they start no server."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iris_wot.accounts import Right
from iris_wot.cli import shared
from iris_wot.cli.operating import DEFAULT_PORT
from iris_wot.cli.shared import HomeOption, JsonOption, say

if TYPE_CHECKING:
    from sqlalchemy import Engine

app = typer.Typer(
    help="Add users, grant them rights, and issue and revoke their tokens and sign-in links.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


_RIGHTS = "deals: to ask for the home's stored deals."
RightArgument = Annotated[Right, typer.Argument(case_sensitive=False, help=_RIGHTS)]


class RoleName(StrEnum):
    ANALYST = "analyst"
    REVIEWER = "reviewer"
    ENGINEER = "engineer"


@app.command()
def add(
    name: str,
    role: Annotated[list[RoleName], typer.Option(case_sensitive=False, help="It repeats.")],
    scope: Annotated[
        list[str] | None, typer.Option(metavar="DIMENSION=VALUE", help="Limit the data that they see. It repeats.")
    ] = None,
    right: Annotated[list[Right] | None, typer.Option(case_sensitive=False, help=f"{_RIGHTS} It repeats.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Add a user, and print their token."""
    from iris_wot.hive.users import Role, User, add_user, read_scope

    roles, rights = tuple(sorted({Role(given) for given in role})), tuple(sorted(set(right or ())))
    user = User(name=name, roles=roles, rights=rights, scope=read_scope(scope or ()))
    _hand_over(name, add_user(_ledger(home), user), as_json)


@app.command()
def grant(name: str, right: RightArgument, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Give a user a right."""
    _set_right(name, right, True, as_json, home)


@app.command()
def withdraw(name: str, right: RightArgument, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Take a right from a user, at once."""
    _set_right(name, right, False, as_json, home)


@app.command()
def token(name: str, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Print a further token for a user."""
    from iris_wot.hive.users import issue_token
    from iris_wot.wot.runtime.ledger.database import writing

    with writing(_ledger(home)) as connection:
        issued = issue_token(connection, name)
    _hand_over(name, issued, as_json)


@app.command()
def link(name: str, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Print a link that signs a user in to the pages, once."""
    from iris_wot.hive import sessions
    from iris_wot.wot.runtime.ledger.database import writing

    with writing(_ledger(home)) as connection:
        issued = sessions.link(connection, _url(home), name)
    told = f"The link of {name}, good once within {sessions.LINK_HOURS} hours while `iris serve` runs:\n{issued}"
    shared.say_json({"name": name, "link": issued}) if as_json else say(told)


@app.command()
def revoke(name: str, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Revoke all of a user's tokens, links and sessions, at once."""
    from iris_wot.hive.users import revoke_tokens
    from iris_wot.wot.runtime.ledger.database import writing

    with writing(_ledger(home)) as connection:
        count = revoke_tokens(connection, name)
    shared.say_json({"name": name, "revoked": count}) if as_json else say(f"Revoked {count} token(s) of {name}.")


@app.command("list")
def list_(as_json: JsonOption = False, home: HomeOption = None) -> None:
    """List the users."""
    from iris_wot.hive.users import list_users

    with _ledger(home).connect() as connection:
        users = list_users(connection)
    if as_json:
        shared.say_json({"users": [user.model_dump() for user in users]})
        return
    scopes = ["; ".join(f"{key}={'|'.join(values)}" for key, values in user.scope.items()) for user in users]
    rows = [
        (user.name, ", ".join(user.roles), scope or "all", ", ".join(user.rights) or "none")
        for user, scope in zip(users, scopes, strict=True)
    ]
    shared.say_table(("Name", "Roles", "Data", "Rights"), rows)


def _set_right(name: str, right: Right, held: bool, as_json: bool, home: Path | None) -> None:
    from iris_wot.hive.users import set_right
    from iris_wot.wot.runtime.ledger.database import writing

    with writing(_ledger(home)) as connection:
        rights = set_right(connection, name, right, held).rights
    told = f"The rights of {name}: {', '.join(rights) or 'none'}."
    shared.say_json({"name": name, "rights": rights}) if as_json else say(told)


def _ledger(given: Path | None) -> "Engine":
    from iris_wot.hive.config import load_config
    from iris_wot.home import Home
    from iris_wot.wot.runtime.ledger.database import connect

    home = Home.open(given)
    return connect(load_config(home).ledger(home))


def _url(given: Path | None) -> str:
    """Where the server is, or else where `iris serve` will put it."""
    from iris_wot.hive.config import load_config
    from iris_wot.home import Home

    home = Home.open(given)
    try:
        address = json.loads(home.address.read_bytes())
    except FileNotFoundError:
        address = {}
    running = None if address.get("on_demand") else address.get("url")
    return load_config(home).server.public_url or running or f"http://127.0.0.1:{DEFAULT_PORT}"


def _hand_over(name: str, issued: str, as_json: bool) -> None:
    if as_json:
        shared.say_json({"name": name, "token": issued})
    else:
        say(f"The token of {name}, shown only this once:\n{issued}")
