import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iris_wot.errors import NotFound
from iris_wot.server.pages import proof
from iris_wot.server.pages.bag_fields import BagFields
from tests.support.deals import BREACHED, bag_of, case_of

KEYS = st.sampled_from(["findings", "figures", "statements", "id", "label", "columns", "rows", "language", "title"])
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["F1", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)
FIELDS = ("parsed_query", "data_result", "data_summary", "report_content", "compliance_result")


@given(st.fixed_dictionaries({}, optional=dict.fromkeys(FIELDS, JSON)))
def test_a_bag_of_any_shape_shows_what_fits_and_breaks_nothing(bag):
    fields = BagFields(bag)
    assert (fields.findings, fields.statements, fields.names()) == ([], [], None)
    assert isinstance(fields.text("report_content.title"), str)
    assert fields.table() is None or fields.table().count == len(bag["data_result"]["rows"])
    with pytest.raises(NotFound):
        proof.of_cell(fields, "x", "total")


def test_a_memo_has_its_tables_and_is_not_taken_for_an_earlier_report():
    fields = BagFields(bag_of(case_of(BREACHED)))
    assert [title for title, _ in fields.tables()][:3] == ["Ratios", "Remedies", "Downside"]
    assert fields.names() is None
    ratios = fields.tables()[0][1]
    assert not [cell for row in ratios.rows for cell in row if re.search(r"\.\d{5}|fraction|_", cell)]
    assert {row[2][-1] for row in ratios.rows} == {"×", "%"}


def test_a_figure_of_another_kind_tells_what_it_has():
    figure = {"id": "F1", "label": "Leverage", "value": "3.51", "formula": "35.1 ÷ 10", "rule": "CP-1.02"}
    found = proof.of_figure(BagFields({"report_content": {"figures": [figure]}}), "F1")
    assert (found.label, found.value, found.formula) == ("Leverage", "3.51", "35.1 ÷ 10")
    assert found.facts == {"rule": "CP-1.02"}
