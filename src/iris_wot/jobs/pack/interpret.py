"""A pack's questions are read by the rules alone, so that a saved pack asks the same thing every quarter."""

import asyncio
from collections.abc import Mapping
from typing import Any

from iris_wot.documents import parse
from iris_wot.jobs.pack.file import PackFile
from iris_wot.jobs.sources import open_source
from iris_wot.wot.agent.desk import Desk


def accept(document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The will and the inputs of a run of this pack."""
    pack = parse(PackFile, document, "The pack")
    inputs = {"pack": pack.model_dump(mode="json"), **({"catalog": pack.catalog} if pack.catalog else {})}
    return f"{pack.title.to(pack.language)}, {pack.period}", inputs


async def recognise(desk: Desk) -> Any:
    if "pack" not in desk.inputs:
        return None
    from iris_wot.jobs.pack.reading import agenda_of

    return await asyncio.to_thread(agenda_of, PackFile.model_validate(desk.inputs["pack"]), await open_source(desk))
