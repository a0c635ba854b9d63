"""The model that `/check` may ask to translate a sentence into claims. Code still judges them."""

import json
from typing import Any

from iris_wot.hive.hive import Hive
from iris_wot.tracing.spans import recording, span
from iris_wot.wot.agent.gateway import ModelFailure
from iris_wot.wot.agent.model import Conversation
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.ledger.transaction import Transaction

#: Its name under `model.members`.
CHECKER = "checker"


class ClaimTranslator:
    def __init__(self, hive: Hive, run: Run) -> None:
        self._hive, self._run = hive, run

    @classmethod
    def of(cls, hive: Hive, run: Run) -> "ClaimTranslator | None":
        return cls(hive, run) if hive.config.model.mind(CHECKER).model else None

    async def __call__(self, system: str, prompt: str, schema: dict[str, Any]) -> dict[str, Any]:
        """With no usable answer, the sentences stay unverifiable. The call is traced and charged to the run."""
        settings = self._hive.config.model
        tool = {"name": "submit_claims", "description": "Submit your translations.", "input_schema": schema}
        system = f"You are the agent `{CHECKER}`. {system}\nAnswer by calling submit_claims, once."
        gateway = self._hive.runtime.services["model"]
        conversation = Conversation(gateway, settings, settings.mind(CHECKER), system, [tool], self._run.usage)
        answers = []
        with recording(self._run.id) as spans, span("check") as current:
            try:
                answers = [call.get("input") for call in (await conversation.ask(prompt)).calls]
            except ModelFailure as failure:
                current.fail(str(failure))

        def charge(transaction: Transaction) -> None:
            run = transaction.run(self._run.id)
            run.usage += conversation.usage
            transaction.trace(run, json.dumps(spans))

        await self._hive.ledger.write(self._run.id, charge)
        return next((answer for answer in answers if isinstance(answer, dict)), {})
