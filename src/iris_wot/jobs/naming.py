"""A turn that saves, forgets or lists names. It is done in `interpret`, by code alone, and ends with no report."""

import asyncio

from iris_wot.errors import Invalid
from iris_wot.jobs.interpret import followed_query
from iris_wot.jobs.sources import open_glossary, pin_in
from iris_wot.language.tokens import phrase
from iris_wot.questions import MAX_QUESTION
from iris_wot.questions.context import Declined, picked
from iris_wot.questions.glossary import Glossary
from iris_wot.questions.grammar.saving import Order, orders_in
from iris_wot.questions.naming import naming_of
from iris_wot.questions.parse import parse
from iris_wot.wot.agent.desk import Desk, Stop


async def take_naming(desk: Desk) -> None:
    """Raises `Stop` if the will is such a turn. Doing it again changes nothing, so a hop may be delivered twice."""
    pin, follows = pin_in(desk.inputs), desk.inputs.get("follows") or {}
    if not (pin and pin.reader) or desk.previous or desk.inputs.keys() & {"query", "pack", "credit", "paper"}:
        return
    will = picked(desk.will[:MAX_QUESTION], tuple(follows.get("choices") or ()), by_part=False) or desk.will
    if not (orders := await asyncio.to_thread(orders_in, will[:MAX_QUESTION])):
        return

    glossary, warehouse = await open_glossary(desk), desk.service("warehouse")
    parsed = await asyncio.to_thread(parse, will, glossary.source)
    if parsed.requests and not parsed.corrections and not _forgets_one(orders, glossary):
        return  # `call centre transactions` is a question
    try:
        previous = followed_query(desk, glossary.source)
        naming = await asyncio.to_thread(naming_of, orders, glossary, pin.reader, previous)
        if naming.save:
            await warehouse.save(pin, naming.save)
        if naming.forget:
            await warehouse.forget(pin, naming.forget)
    except Declined as declined:
        raise Stop(declined.decline.outcome, declined.decline.reason, declined.decline.choices) from None
    except Invalid as fault:
        raise Stop("unsupported", str(fault)) from None
    raise Stop("done", naming.told)


def _forgets_one(orders: list[Order], glossary: Glossary) -> bool:
    saved = {phrase(entry.saved.name) for entry in glossary.entries}
    return any(order.deed == "forget" and phrase(order.name) in saved for order in orders)
