"""Users, their roles and scopes, and their tokens. Only a token's hash is stored."""

import hashlib
import re
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Literal

from sqlalchemy import Connection, Engine, or_, select

from iris_wot.accounts import OWNER_NAME, Right
from iris_wot.documents import Record
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound, unknown
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from iris_wot.wot.runtime.ledger.run import Within

TokenKind = Literal["api", "link", "cookie"]

_NAME = re.compile(r"\w[\w.@+'-]*( [\w.@+'-]+)*")


class Role(StrEnum):
    ANALYST = "analyst"
    REVIEWER = "reviewer"
    ENGINEER = "engineer"


class User(Record):
    name: str
    roles: tuple[Role, ...]
    rights: tuple[Right, ...] = ()
    scope: dict[str, list[str]] = {}  # noqa: RUF012
    """For each dimension, the values that they may see. Empty means everything."""
    subject: str | None = None
    """Who they are at the identity provider, if they come from one."""
    vouched_until: float = 0
    """When the provider's last word on them runs out. IRIS is not told when it disables someone."""

    @property
    def lapsed(self) -> bool:
        return self.subject is not None and self.vouched_until <= time.time()

    def covers(self, scope: Mapping[str, Sequence[str]], within: Within | None = None) -> bool:
        """Whether all data within `scope` is within their own: by its very words, or by where its rows lie."""

        def holds(dimension: str, own: set[str]) -> bool:
            if dimension in scope and {value.casefold() for value in scope[dimension]} <= own:
                return True
            found = (within or {}).get(dimension)
            return bool(found) and all(own.intersection(names) for names in found or ())

        return all(holds(name, {value.casefold() for value in values}) for name, values in self.scope.items())

    @property
    def oversees(self) -> bool:
        return Role.REVIEWER in self.roles or Role.ENGINEER in self.roles

    def require(self, role: Role, deed: str) -> None:
        if role not in self.roles:
            raise Forbidden(f"Only a user with the role {role} may {deed}.")

    def require_cover(self, scope: Mapping[str, Sequence[str]], deed: str, within: Within | None = None) -> None:
        """A requester keeps sight of their run when their scope is narrowed, but it must fetch them nothing new."""
        if not self.covers(scope, within):
            raise Forbidden(f"Your scope no longer covers this run's, so you cannot {deed}. Ask a new question.")


#: Whoever can read the home. The command line acts as this user.
OWNER = User(name=OWNER_NAME, roles=tuple(Role), rights=tuple(Right))
#: For a first walk through a new home. Not the bare names of the roles, which people give to their own users.
FIRST_USERS = tuple(User(name=f"demo-{role}", roles=(role,)) for role in Role)


def add_user(engine: Engine, user: User) -> str:
    """Gives the user's token, which is shown this once."""
    with writing(engine) as connection:
        enrol(connection, user)
        return issue_token(connection, user.name)


def enrol(connection: Connection, user: User) -> None:
    if not _NAME.fullmatch(user.name) or len(user.name) > 100:
        raise Invalid("A user's name has up to 100 letters, digits, single spaces and . @ + ' _ -.")
    # A name is never given twice, since runs and decisions are recorded under it.
    known = {other.name for other in list_users(connection)}
    if user.name.casefold() in {name.casefold() for name in (OWNER.name, *known)}:
        raise Conflict(f"The name {user.name} is taken. Pick another, or get a new token with `iris user token`.")
    connection.execute(tables.users.insert().values(name=user.name, body=user.model_dump_json()))
    first = {each.name for each in FIRST_USERS}
    if known <= first and user.name not in first:
        # The first real user ends the walk, whose links were handed out unasked.
        connection.execute(tables.tokens.delete().where(tables.tokens.c.name.in_(first), tables.tokens.c.kind != "api"))


def update_user(connection: Connection, user: User) -> None:
    connection.execute(
        tables.users.update().where(tables.users.c.name == user.name).values(body=user.model_dump_json())
    )


def replace_user(connection: Connection, user: User) -> None:
    """New roles or a new scope end the sessions and streams that began under the old."""
    update_user(connection, user)
    revoke_tokens(connection, user.name)


def set_right(connection: Connection, name: str, right: Right, held: bool) -> User:
    """It applies from their next request, with the tokens that they have."""
    user = require_user(connection, name)
    if user.subject:
        raise Conflict(
            f"The rights of {name} come from single sign-on. Change them at the provider; see server.oidc.rights. "
            "To end their access now, use `iris user revoke`."
        )
    rights = {*user.rights, right} if held else set(user.rights) - {right}
    user = user.model_copy(update={"rights": tuple(sorted(rights))})
    update_user(connection, user)
    return user


def read_scope(pairs: Iterable[str]) -> dict[str, list[str]]:
    scope: dict[str, list[str]] = {}
    for pair in pairs:
        dimension, _, value = (part.strip() for part in pair.partition("="))
        if not dimension or not value or re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", pair):
            raise Invalid(f"--scope takes DIMENSION=VALUE, such as region=Prague, and not {pair!r}.")
        scope[dimension.lower()] = sorted({*scope.get(dimension.lower(), ()), value})
    return scope


def list_users(connection: Connection) -> list[User]:
    bodies = connection.execute(select(tables.users.c.body).order_by(tables.users.c.name)).scalars()
    return [User.model_validate_json(body) for body in bodies]


def find_user(connection: Connection, name: str) -> User | None:
    body = connection.execute(select(tables.users.c.body).where(tables.users.c.name == name)).scalar()
    return User.model_validate_json(body) if body else None


def require_user(connection: Connection, name: str) -> User:
    if user := find_user(connection, name):
        return user
    raise NotFound(unknown("user", name, (user.name for user in list_users(connection))))


def issue_token(connection: Connection, name: str, kind: TokenKind = "api", seconds: float | None = None) -> str:
    require_user(connection, name)
    connection.execute(tables.tokens.delete().where(tables.tokens.c.expires < time.time()))
    token = new_token()
    row = {"sha256": _hashed(token), "name": name, "kind": kind, "expires": seconds and time.time() + seconds}
    connection.execute(tables.tokens.insert().values(row))
    return token


def revoke_tokens(connection: Connection, name: str) -> int:
    require_user(connection, name)
    return connection.execute(tables.tokens.delete().where(tables.tokens.c.name == name)).rowcount


def revoke_token(connection: Connection, token: str) -> bool:
    return bool(connection.execute(tables.tokens.delete().where(tables.tokens.c.sha256 == _hashed(token))).rowcount)


def holder_of(connection: Connection, token: str, kind: TokenKind = "api") -> User | None:
    tokens = tables.tokens.c
    query = (
        select(tables.users.c.body)
        .join(tables.tokens, tokens.name == tables.users.c.name)
        .where(tokens.sha256 == _hashed(token), tokens.kind == kind)
        .where(or_(tokens.expires.is_(None), tokens.expires > time.time()))
    )
    body = connection.execute(query).scalar()
    user = User.model_validate_json(body) if body else None
    return user if user and not user.lapsed else None


def can_sign_in(connection: Connection, user: User) -> bool:
    """They hold a token, a link or a session that works today."""
    tokens = tables.tokens.c
    valid = select(tokens.name).where(
        tokens.name == user.name, or_(tokens.expires.is_(None), tokens.expires > time.time())
    )
    return not user.lapsed and connection.execute(valid.limit(1)).first() is not None


def new_token() -> str:
    return f"iris_{secrets.token_hex(24)}"


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
