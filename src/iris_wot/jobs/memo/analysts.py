"""The members between interpret and the author: intake, then ratios beside KYC, then underwrite, where they join."""

import asyncio
from typing import Any

from iris_wot.credit.assessment import Case, conclude
from iris_wot.credit.ownership import Ownership, look_through
from iris_wot.credit.ratios import Analysis, Ratio, analyse
from iris_wot.jobs.memo.request import case_of
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.desk import Desk

COLUMNS = ("rule", "name", "value", "bound", "threshold", "headroom", "status")


async def intake(desk: Desk) -> dict[str, Any]:
    return {"credit_case": case_of(desk.inputs).model_dump(mode="json")}


async def ratios(desk: Desk) -> dict[str, Any]:
    case = Case.model_validate(desk.bag["credit_case"])
    return {"ratio_analysis": (await asyncio.to_thread(analyse, case.deal, case.policy)).model_dump(mode="json")}


async def kyc(desk: Desk) -> dict[str, Any]:
    case = Case.model_validate(desk.bag["credit_case"])
    return {"ownership": (await asyncio.to_thread(look_through, case.deal, case.policy)).model_dump(mode="json")}


async def underwrite(desk: Desk) -> dict[str, Any]:
    assessment = conclude(
        Case.model_validate(desk.bag["credit_case"]),
        Analysis.model_validate(desk.bag["ratio_analysis"]),
        Ownership.model_validate(desk.bag["ownership"]),
    )
    return {
        "data_result": result_of(assessment.ratios).model_dump(mode="json"),
        "data_summary": assessment.model_dump(mode="json"),
    }


def result_of(ratios: tuple[Ratio, ...]) -> DataResult:
    return DataResult(columns=COLUMNS, rows=tuple(r.model_dump(mode="json", include=set(COLUMNS)) for r in ratios))
