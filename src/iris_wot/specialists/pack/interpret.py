from typing import Any

from iris_wot.wot.agent.desk import Desk


async def recognise(desk: Desk) -> Any:
    return None
