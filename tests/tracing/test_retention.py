import time
import uuid

from iris_wot.tracing import retention, table
from iris_wot.tracing.settings import TraceSettings
from iris_wot.tracing.spans import root_span
from tests.support.warehouse import connect


def test_payloads_expire_first_and_spans_later():
    client, now = connect(), time.time()
    table.create(client)
    traces = {days: uuid.uuid4().hex for days in (1, 40, 400)}
    attributes = {"iris.input": "a question", "iris.state": "parked"}
    table.write(client, [root_span(trace, now - days * 86_400, now, attributes) for days, trace in traces.items()])

    def kept():
        return [[span["attributes"] for span in table.read(client, trace, payloads=True)] for trace in traces.values()]

    retention.expire(client, TraceSettings(), now)
    assert kept() == [[attributes]] * 3
    retention.expire(client, TraceSettings(payload_days=30, span_days=365), now)
    assert kept() == [[attributes], [{"iris.state": "parked", retention.EXPIRED: "true"}], []]


def test_a_removed_runs_spans_go_and_no_others():
    client, now, traces = connect(), time.time(), [uuid.uuid4().hex for _ in range(2_001)]
    table.create(client)
    table.write(client, [root_span(trace, now, now, {}) for trace in traces])
    retention.remove(client, traces[1:])
    assert [len(table.read(client, trace, payloads=False)) for trace in traces[:2]] == [1, 0]


def test_an_errors_words_expire_even_on_a_span_with_no_payload():
    client, now, trace = connect(), time.time(), uuid.uuid4().hex
    table.create(client)
    table.write(client, [root_span(trace, now - 40 * 86_400, now, {}, "No branch is named Lyon")])
    retention.expire(client, TraceSettings(payload_days=30), now)
    [span] = table.read(client, trace, payloads=True)
    assert (span["status"], span["status_message"], span["attributes"]) == ("Error", "", {retention.EXPIRED: "true"})
