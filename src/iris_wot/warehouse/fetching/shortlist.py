"""A top N of more records or customers than an answer can hold: the warehouse picks them, and only those are read.

Totals stay those of all. The rest are counted as left out, as withheld groups are, so nothing is said of them.
"""

from dataclasses import replace

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.frame import Shortlist
from iris_wot.warehouse.fetching.plan import Plan
from iris_wot.warehouse.fetching.sql import MAX_GROUPS, Builder
from iris_wot.warehouse.fetching.statements import Select, traced
from iris_wot.warehouse.layout import identity_column

MAX_PICKED = 1000


async def shortlisted(plan: Plan, select: Select) -> Plan:
    """Unchanged, unless it ranks too many groups of one dimension by a plain sum, and withholds nothing."""
    query, frame, rank = plan.query, plan.frame, plan.query.rank
    if not rank or rank.count > MAX_PICKED or query.thresholds or len(query.dimensions) > 1:
        return plan
    (name,), measure = query.dimensions, plan.measures[rank.metric]
    fact, axis = measure.nature.facts[0], plan.binding.setting.axes.get(name)
    long = axis.listing if axis else name != PERIOD and len(plan.source.values[name]) > MAX_GROUPS
    alone = all(plan.measures[each].nature.facts == (fact,) for each in plan.binding.asked)
    if not (long and alone and measure.row and fact in frame.current.days) or frame.guards(fact):
        return plan
    sql, column = Builder(frame, fact), identity_column(frame.source.catalog, name)
    # As the answer's own rows are ranked: to the cent, then by name.
    score = f"round(sum({measure.row}), 2)" if measure.nature.unit == "money" else f"sum({measure.row})"
    groups = sql.statement(
        [f"{column} AS _group", f"any({quoted(name)}) AS _name", f"{score} AS _score"],
        [sql.days(frame.current.days[fact]), *sql.tests(frame.conditions)],
        "GROUP BY _group",
    )
    # One more than is asked for, so that the answer is seen to be cut.
    picking = (
        f"SELECT _group, _score, count() OVER (PARTITION BY _score), count() OVER () FROM ({groups.sql})\n"
        f"ORDER BY _score {'DESC' if rank.order == 'top' else 'ASC'} NULLS LAST, _name, _group LIMIT {rank.count + 1}"
    )
    statement = groups.model_copy(update={"sql": picking})
    async with traced("pick the groups of", sql.table, statement, select) as (rows, _):
        if not rows or rows[0][3] <= MAX_GROUPS:
            return plan
    _, last, alike, count = rows[rank.count - 1]
    tied = 0 if last is None else alike - sum(row[1] == last for row in rows)
    statements, earlier = [statement], 0
    if frame.prior and fact in frame.prior.days:
        sql = Builder(frame, fact)
        tests = [sql.days(frame.prior.days[fact]), *sql.tests(frame.conditions)]
        statements.append(sql.statement([f"uniqExact({column})"], tests))
        async with traced("count the groups of", sql.table, statements[-1], select) as (counted, _):
            earlier = counted[0][0]
    picked = Shortlist(name, tuple(row[0] for row in rows), count - len(rows), tied, earlier, tuple(statements))
    return replace(plan, frame=replace(frame, shortlist=picked))
