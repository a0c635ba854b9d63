"""Signing in: single-use links, the first users of a home, and users whom an identity provider vouches for."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from iris_wot.errors import Forbidden, Invalid
from iris_wot.hive import users
from iris_wot.hive.server_settings import Oidc
from iris_wot.hive.users import FIRST_USERS, Role, User
from iris_wot.wot.design.member import dig

LINK_HOURS = 24


def link(connection: Connection, url: str, name: str) -> str:
    return f"{url}/sign-in?link={users.issue_token(connection, name, 'link', LINK_HOURS * 3600)}"


def welcome(connection: Connection, url: str | None) -> dict[str, str]:
    """On a home with no user, one for each role. Given a `url`, with their links."""
    if users.list_users(connection):
        return {}
    for user in FIRST_USERS:
        users.enrol(connection, user)
    return {user.name: link(connection, url, user.name) for user in FIRST_USERS} if url else {}


def redeem(connection: Connection, secret: str) -> User | None:
    """Whom a link or an API token belongs to. A link is spent by this, and only one of two rivals can spend it."""
    if user := users.holder_of(connection, secret, "link"):
        return user if users.revoke_token(connection, secret) else None
    return users.holder_of(connection, secret)


def lacking(oidc: Oidc, claims: Mapping[str, Any]) -> list[str]:
    """The claims that IRIS reads and an ID token does not have. An empty list of roles is an answer."""
    read = (oidc.name_claim, oidc.roles_claim, oidc.scope_claim)
    return [claim for claim in read if claim and _claim(claims, claim) is None]


def completed(oidc: Oidc, claims: Mapping[str, Any], userinfo: Mapping[str, Any]) -> dict[str, Any]:
    """The ID token is signed and made for IRIS, so UserInfo only fills its gaps."""
    gaps = {claim: _claim(userinfo, claim) for claim in lacking(oidc, claims)}
    return {"email": userinfo.get("email"), **claims, **gaps}


def vouched(connection: Connection, oidc: Oidc, claims: Mapping[str, Any], hours: float) -> User:
    """The user of verified claims, with the access that they give for the next `hours`. They may have no role."""
    subject = f"{oidc.issuer} {claims['sub']}"
    granted = oidc.roles or {role.value: role.value for role in Role}
    groups = _values(claims, oidc.roles_claim)
    roles = tuple(sorted({Role(granted[value]) for value in groups if value in granted}))
    rights = tuple(sorted({oidc.rights[value] for value in groups if value in oidc.rights}))
    scope = _scope(claims, oidc.scope_claim) if oidc.scope_claim else {}
    # By subject, never by name: a person can often choose their name at the provider.
    known = next((user for user in users.list_users(connection) if user.subject == subject), None)
    name = known.name if known else str(claims.get(oidc.name_claim) or claims.get("email") or claims["sub"])
    roles = () if scope is None else roles
    until = time.time() + hours * 3600 if roles else 0
    user = User(name=name, roles=roles, rights=rights, scope=scope or {}, subject=subject, vouched_until=until)
    if known and (known.roles, known.scope) != (user.roles, user.scope):
        users.replace_user(connection, user)
    elif known:
        users.update_user(connection, user)
    elif user.roles:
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


def _claim(claims: Mapping[str, Any], claim: str) -> Any:
    return claims[claim] if claim in claims else dig(claims, claim)


def _values(claims: Mapping[str, Any], claim: str) -> list[str]:
    found = _claim(claims, claim)
    return [str(value) for value in (found if isinstance(found, list) else [found]) if value is not None]
