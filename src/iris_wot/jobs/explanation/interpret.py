"""A "why" that the rules understand whole needs no model."""

from iris_wot.jobs import interpret
from iris_wot.reports.dossier.parts import Ask
from iris_wot.wot.agent.desk import Desk


async def recognise(desk: Desk) -> Ask | None:
    return await interpret.explanation(desk)
