"""Registered webs: each name's versions, and who may start it. Only its latest version can be started."""

import time
from typing import Any

from pydantic import Field
from sqlalchemy import Connection, func, select

from iris_wot.documents import Record
from iris_wot.errors import Forbidden, NotFound, unknown
from iris_wot.hive.inspector import Described
from iris_wot.hive.users import Role, User
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.transaction import Transaction

_TABLE = tables.webs


class Registered(Record):
    name: str
    version: int
    code: str
    """The SHA-256 of its snapshot."""
    roles: tuple[Role, ...]
    """A user with any of these may start it."""
    mission: str
    inputs: dict[str, Any] | None
    """Their JSON Schema."""
    added: float = Field(default_factory=time.time)
    removed: bool = False
    """The row stays, so that no version's number is given twice."""

    def is_open_to(self, user: User) -> bool:
        return bool(set(self.roles) & set(user.roles))


def add(transaction: Transaction, described: Described, roles: tuple[Role, ...]) -> Registered:
    """The same code keeps its version. With no roles, those of the version before stay, or else analysts start it."""
    brief, code = described.web.brief, described.web.code
    assert code
    last = next(reversed(versions(transaction.connection, brief.name)), None)
    roles = tuple(dict.fromkeys(roles)) or (last.roles if last and not last.removed else (Role.ANALYST,))
    if last and last.code == code:
        return _rewrite(transaction, last.model_copy(update={"roles": roles, "removed": False}))
    new = Registered(
        name=brief.name,
        version=last.version + 1 if last else 1,
        code=code,
        roles=roles,
        mission=brief.mission.strip(),
        inputs=described.schema,
    )
    body = new.model_dump_json()
    transaction.connection.execute(_TABLE.insert(), {"name": new.name, "version": new.version, "body": body})
    return new


def remove(transaction: Transaction, name: str, user: User) -> Registered:
    """Its runs go on, and keep their code."""
    return _rewrite(transaction, find(transaction.connection, name, user).model_copy(update={"removed": True}))


def versions(connection: Connection, name: str) -> list[Registered]:
    query = select(_TABLE.c.body).where(_TABLE.c.name == name).order_by(_TABLE.c.version)
    return list(map(Registered.model_validate_json, connection.execute(query).scalars()))


def listed(connection: Connection, user: User) -> list[Registered]:
    """The latest version of each that the user may start, or as an engineer may look into."""
    newest = select(_TABLE.c.name, func.max(_TABLE.c.version).label("version")).group_by(_TABLE.c.name).subquery()
    same = (_TABLE.c.name == newest.c.name) & (_TABLE.c.version == newest.c.version)
    bodies = connection.execute(select(_TABLE.c.body).join(newest, same).order_by(_TABLE.c.name)).scalars()
    found = (each for each in map(Registered.model_validate_json, bodies) if not each.removed)
    return [each for each in found if each.is_open_to(user) or Role.ENGINEER in user.roles]


def find(connection: Connection, name: str, user: User) -> Registered:
    query = select(_TABLE.c.body).where(_TABLE.c.name == name).order_by(_TABLE.c.version.desc()).limit(1)
    body = connection.execute(query).scalar()
    if body is None or (found := Registered.model_validate_json(body)).removed:
        raise NotFound(unknown("registered web", name[:100], [each.name for each in listed(connection, user)]))
    return found


def to_start(connection: Connection, name: str, user: User) -> Registered:
    if not (found := find(connection, name, user)).is_open_to(user):
        raise Forbidden(f"Only a user with the role {' or '.join(found.roles)} may start {name}.")
    return found


def _rewrite(transaction: Transaction, changed: Registered) -> Registered:
    row = _TABLE.update().where(_TABLE.c.name == changed.name, _TABLE.c.version == changed.version)
    transaction.connection.execute(row.values(body=changed.model_dump_json()))
    return changed
