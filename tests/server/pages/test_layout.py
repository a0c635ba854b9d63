from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from iris_wot.server.pages.layout import HEIGHT, lay_out
from tests.support.plans import plan

AGENTS = st.sampled_from(["a", "b", "c", "d", "e", "f", "a_rather_long_name"])
EDGES = st.tuples(AGENTS, st.sampled_from([">", "autonomous", "evaluate_optimize"]), AGENTS)


def test_a_chain_is_straight_and_its_feedback_runs_below():
    drawing = lay_out(plan("a > b, b > c, c > d, d evaluate_optimize b"))
    assert [box.name for box in sorted(drawing.boxes, key=lambda box: box.x)] == ["a", "b", "c", "d"]
    [top] = {box.y for box in drawing.boxes}
    assert max(y for _, y in drawing.lines[-1].points) > top + HEIGHT


@given(st.lists(EDGES, min_size=1, max_size=14))
def test_in_any_graph_boxes_lie_apart_and_each_line_joins_its_own_and_crosses_no_other(edges):
    drawing = lay_out(plan(", ".join(map(" ".join, edges))))
    boxes = {box.name: box for box in drawing.boxes}

    def touches(box, x, y):
        return box.x - 0.01 <= x <= box.x + box.width + 0.01 and box.y <= y <= box.y + HEIGHT

    assert boxes.keys() == {name for source, _, target in edges for name in (source, target)}
    assert all(one.x != other.x or abs(one.y - other.y) > HEIGHT for one, other in combinations(boxes.values(), 2))
    assert all(box.y >= 0 and box.y + HEIGHT <= drawing.height for box in boxes.values())
    assert len(drawing.lines) == len(edges)
    for line in drawing.lines:
        assert touches(boxes[line.edge.source], *line.points[0]) and touches(boxes[line.edge.target], *line.points[-1])
        assert all(0 <= x <= drawing.width and 0 <= y <= drawing.height for x, y in line.points)
        middles = [((x + u) / 2, (y + v) / 2) for (x, y), (u, v) in pairwise(line.points)]
        assert not any(touches(box, *point) for box in boxes.values() for point in middles)
