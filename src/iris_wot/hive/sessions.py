"""Signing in: single-use links, the first users of a home, and users whom an identity provider vouches for."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from iris_wot.errors import Forbidden, Invalid
from iris_wot.hive import users
from iris_wot.hive.door import Oidc
from iris_wot.hive.users import Role, User
from iris_wot.wot.design.member import dig

LINK_HOURS = 24
#: Not the bare names of the roles, which people give to their own users.
FIRST_USERS = tuple(User(name=f"demo-{role}", roles=(role,)) for role in Role)


def link(connection: Connection, url: str, name: str) -> str:
    return f"{url}/sign-in?link={users.issue_token(connection, name, 'link', LINK_HOURS * 3600)}"


def welcome(connection: Connection, url: str) -> dict[str, str]:
    """On a home with no user, one for each role, with their links."""
    if users.list_users(connection):
        return {}
    for user in FIRST_USERS:
        users.enrol(connection, user)
    return {user.name: link(connection, url, user.name) for user in FIRST_USERS}


def redeem(connection: Connection, secret: str) -> User | None:
    """Whom a link or an API token belongs to. A link is spent by this, and only one of two rivals can spend it."""
    if user := users.holder_of(connection, secret, "link"):
        return user if users.revoke_token(connection, secret) else None
    return users.holder_of(connection, secret)


def vouched(connection: Connection, oidc: Oidc, claims: Mapping[str, Any]) -> User:
    """The user of a verified ID token, with the roles and scope that it gives today. They may have no role."""
    subject = f"{oidc.issuer} {claims['sub']}"
    granted = oidc.roles or {role.value: role.value for role in Role}
    roles = tuple(sorted({Role(granted[value]) for value in _values(claims, oidc.roles_claim) if value in granted}))
    scope = _scope(claims, oidc.scope_claim) if oidc.scope_claim else {}
    # By subject, never by name: a person can often choose their name at the provider.
    known = next((user for user in users.list_users(connection) if user.subject == subject), None)
    name = known.name if known else str(claims.get(oidc.name_claim) or claims.get("email") or claims["sub"])
    user = User(name=name, roles=() if scope is None else roles, scope=scope or {}, subject=subject)
    if known and user != known:
        users.replace_user(connection, user)
    elif not known and user.roles:
        users.enrol(connection, user)
    return user


def without_access(oidc: Oidc) -> Forbidden:
    scope = f", and `dimension=value` pairs or `*` in {oidc.scope_claim!r}" if oidc.scope_claim else ""
    return Forbidden(
        f"You have no access to IRIS. Ask its operator for a role in the claim {oidc.roles_claim!r}{scope}."
    )


def _scope(claims: Mapping[str, Any], claim: str) -> dict[str, list[str]] | None:
    """None where the claim is missing or unreadable, which must never mean everything."""
    pairs = _values(claims, claim)
    try:
        return {} if pairs == ["*"] else users.read_scope(pairs) or None
    except Invalid:
        return None


def _values(claims: Mapping[str, Any], claim: str) -> list[str]:
    found = claims[claim] if claim in claims else dig(claims, claim)
    return [str(value) for value in (found if isinstance(found, list) else [found]) if value is not None]
