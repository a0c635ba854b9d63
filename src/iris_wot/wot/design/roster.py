"""Reading a folder's members and their skills."""

import re
from pathlib import Path

from iris_wot.documents import parse, parse_yaml, read_bytes, read_yaml
from iris_wot.errors import Invalid
from iris_wot.wot.design.code import anchor
from iris_wot.wot.design.member import Member

_FRONT_MATTER = re.compile(r"\s*---\s*\n(.*?)\n---\s*\n(.*)", re.DOTALL)
_SKILL_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


def load_members(folder: Path, code: str | None = None) -> dict[str, Member]:
    """Every `members/*.yaml` under `folder`, by name, each with the body of its skill."""
    members: dict[str, Member] = {}
    for path in sorted(path for path in (folder / "members").glob("*") if path.suffix.lower() in (".yaml", ".yml")):
        member = load_member(path, folder, code)
        if member.name in members:
            raise Invalid(f"{path} declares the member {member.name!r} a second time. Rename one of them.")
        members[member.name] = member
    if not members:
        raise Invalid(f"{folder / 'members'} holds no member files. Add one NAME.yaml for each member.")
    return members


def load_member(path: Path, folder: Path, code: str | None = None) -> Member:
    return completed(parse(Member, read_yaml(path), str(path)), folder, code)


def completed(member: Member, folder: Path, code: str | None) -> Member:
    """With the body of its skill, and its references pinned to `code`, the snapshot that `folder` was unpacked from."""
    return member.model_copy(
        update={
            "produces": {
                field: anchor(schema, code) if isinstance(schema, str) else schema
                for field, schema in member.produces.items()
            },
            "tools": tuple(anchor(tool, code) for tool in member.tools),
            # Each host has a snapshot's folder in a place of its own.
            "mcp": {
                name: server if code else server.model_copy(update={"folder": str(folder.absolute() / server.folder)})
                for name, server in member.mcp.items()
            },
            "effects": {
                tool: effect.model_copy(update={"once": effect.once and anchor(effect.once, code)})
                for tool, effect in member.effects.items()
            },
            "rules": member.rules and anchor(member.rules, code),
            "routine": member.routine and anchor(member.routine, code),
            "briefing": member.briefing and anchor(member.briefing, code),
            "method": _load_skill(folder / "skills", member.skill) if member.skill else member.method,
        }
    )


def _load_skill(skills: Path, name: str) -> str:
    if not _SKILL_NAME.fullmatch(name):
        raise Invalid(f"The skill name {name!r} must be lower-case letters, digits and hyphens.")
    path = skills / name / "SKILL.md"
    try:
        found = _FRONT_MATTER.fullmatch(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Invalid(f"{path} is not UTF-8. Save it as UTF-8.") from error
    front = parse_yaml(found[1], str(path)) if found else None
    if not found or not isinstance(front, dict) or front.get("name") != name or not front.get("description"):
        raise Invalid(f"{path} must start with a --- block that has `name: {name}` and a `description`.")
    return found[2].replace("\r\n", "\n").strip()
