"""Whether a sound design is also the one that the brief asked for."""

from collections.abc import Iterator

from iris_wot.wot.architect.brief import Web
from iris_wot.wot.design.conformance import check_xml
from iris_wot.wot.design.design import Design, Fault, Pattern
from iris_wot.wot.design.plan import Plan


def judge(xml: bytes, web: Web) -> tuple[Design | None, list[Fault]]:
    design, faults = check_xml(xml, web.members)
    return design, faults + (list(_departures(Plan.of(design, web.members), web)) if design else [])


def _departures(plan: Plan, web: Web) -> Iterator[Fault]:
    if set(plan.design.goal) != set(web.brief.goal):
        yield Fault(
            code="wrong-goal", where="goal", message=f"The brief's goal is {', '.join(web.brief.goal)}. Use it."
        )
    used = {member.name for member in plan.members.values()}
    for name in sorted(web.members.keys() - used):
        yield Fault(code="unused-member", where=f"member {name}", message="The brief lists it. Give it an agent.")
    for name, member in plan.members.items():
        judged = member.reviews.field if member.reviews else None
        back = {edge.target for edge in plan.outgoing[name] if edge.goes_back}
        for author in sorted(a for a, other in plan.members.items() if judged in other.produces and a not in back):
            yield Fault(
                code="missing-feedback",
                where=f"agent {name}",
                message=f"It reviews {judged}. Add an evaluate_optimize edge from it to {author}.",
            )
        for edge in plan.incoming[name] if member.when else ():
            if edge.pattern not in (Pattern.ROUTE, Pattern.AUTONOMOUS):
                yield Fault(
                    code="unconditional-edge",
                    where=f"edge {edge.label}",
                    message=f"{name} applies only under its `when`. Make this a route edge.",
                )
