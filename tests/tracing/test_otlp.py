import json

from iris_wot.tracing.conventions import typed
from iris_wot.tracing.otlp import Forwarder
from iris_wot.tracing.settings import Otlp
from tests.support.collector import collecting
from tests.support.desk import work
from tests.support.model import ScriptedModel, calls
from tests.support.plans import plan


def test_a_collector_gets_the_types_and_forms_of_the_conventions():
    asked = calls(bag_read={"field": "x"})
    with ScriptedModel(a=[asked, calls(produce={"field": "a_out", "result": {}})]) as model:
        done = work("a", plan=plan("a > b"), model=model)
    with collecting() as (url, spans):
        forwarder = Forwarder(Otlp(url=url, headers={"x-key": "k"}, payloads=True))
        forwarder.send([done.named("chat")[1], *done.named("invoke_agent")])
        forwarder.flush()
    chat, visit = ({each.key: each.value for each in span.attributes} for span in spans)
    assert (chat["gen_ai.request.max_tokens"].int_value, chat["gen_ai.usage.output_tokens"].int_value) == (16_000, 20)
    assert [each.string_value for each in chat["gen_ai.response.finish_reasons"].array_value.values] == ["tool_use"]
    assert visit["iris.lap"].int_value == 1
    system, given, [reply] = (
        json.loads(chat[f"gen_ai.{key}"].string_value)
        for key in ("system_instructions", "input.messages", "output.messages")
    )
    assert system[0]["content"].startswith("You are the agent")
    kinds = [[part["type"] for part in message["parts"]] for message in given]
    assert kinds == [["text"], ["reasoning", "tool_call"], ["tool_call_response"]]
    assert (reply["parts"][-1]["arguments"]["field"], reply["finish_reason"]) == ("a_out", "tool_use")


def test_a_payload_that_was_cut_stays_text():
    cut = '[{"role": "user", "con… [cut: 9 more characters]'
    assert typed("gen_ai.input.messages", cut) == cut
