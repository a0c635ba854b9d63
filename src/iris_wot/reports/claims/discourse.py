"""What a clause takes over from those around it: `it`, `at 5m`, `against 4m in 1996`, `with 145 cards, junior ...`."""

from dataclasses import replace

from iris_wot.reports.claims.claim import Subject, Unverifiable
from iris_wot.reports.claims.clauses import MENTION, Clause
from iris_wot.reports.claims.frame import Context, Reading, time
from iris_wot.reports.claims.terms import Term
from iris_wot.warehouse.catalog import PERIOD

MAX_NAMED = 50

_PIVOTS = ("compare", "lead", "than", "versus")


def opening(clauses: list[Clause], earlier: Context) -> Context:
    """A sentence starts afresh, unless it begins by pointing back."""
    clause = clauses[0]
    if clause.has("^ (in | at | on) it") and any(other.has(f"{MENTION} | house") for other in clauses):
        earlier = replace(earlier, subject=None)  # `In its best year, the bank ...` points forward.
    if clause.has("^ (in | at | on)? it | next | later") or clause.opens("followed"):
        if earlier.subject:
            return replace(earlier, rival=None, last=None, fronted=False)
        if not clause.has(f"{MENTION} | period | it verb (a | amount | none)"):
            raise Unverifiable("It does not say what it is about.")
    return Context(metrics=earlier.metrics, named=earlier.named)


def borrow(clause: Clause, later: list[Clause]) -> None:
    """A clause put in front is about the subject that follows."""
    leans = clause.opens("with", "link") or clause.has("^ (at | move | compare | lead | a move | portion)")
    if not (clause.has("order") or (leans and not clause.has("verb"))):
        return
    main = next((other for other in later if other.has(f"{MENTION} | period")), None)
    if main is None or later[0].opens("break", "followed", "versus") or (later[0].opens("and") and not leans):
        return
    own, offered = ({term.kind for term in _left(each)} for each in (clause, main))
    kinds: set[str] = set() if own & {"entity", "best"} else {"entity", "best"}
    if not own & {"period", "span", "before"} and not clause.opens_with("after"):
        kinds.add("period")
    clause.terms[:0] = [replace(term) for term in _left(main) if term.kind in kinds & offered]


def entering(clause: Clause, context: Context) -> Context:
    subject = context.subject
    if _of_rival(clause, context):
        return replace(context, subject=context.rival)
    if subject is None:
        return context
    bare = clause.has("^ (much | little | the | a)* (compare | lead | order | move from)") and not clause.has("amount")
    if bare and context.last and context.last.over_time and clause.opens("comma", "and"):
        raise Unverifiable("It may compare the change or the level, and does not say which.")
    if context.rival is None and clause.has("^ entity .* amount compare many? $"):
        context = replace(context, rival=_other_of_pair(subject, clause.terms[0]))
    if clause.opens("within") and context.last:
        # `34% of the 215bn`, `145 of the 892`: the second number is the whole.
        grouped = any(key.dimension != PERIOD for key in subject.keys) or subject.along not in (None, PERIOD)
        unit = clause.find("amount")[0].value[0].unit
        if context.last.amount.value and context.last.amount.unit in (
            unit,
            "percent" if clause.opens_with("of") else unit,
        ):
            return replace(context, subject=time(subject) if grouped else Subject())
    if clause.opens("and") and clause.has("^ the group .* amount") and not clause.has(f"{MENTION} | period | order"):
        raise Unverifiable("It does not say which of the groups it means.")
    # A clause with a subject of its own, such as `lending`, is not about the group before it.
    own_subject = clause.has("^ the? (metric | topic | facet | thing | book)+ (verb | reach | sums | move)")
    if not clause.has("it") and (
        (clause.opens("break") and not context.fronted)
        or (context.aside and (own_subject or clause.has("^ (verb | reach | sums)")))
    ):
        return replace(context, subject=time(subject), rival=None, ranked=None)
    if clause.opens("versus") and not clause.has(
        f"{MENTION} | period | span | before | total | house | average | other"
    ):
        if context.rival is None:
            raise Unverifiable("It does not say what it compares with.")
        return replace(context, subject=context.rival)
    return context


def leaving(clause: Clause, before: Context, after: Context, readings: list[Reading]) -> Context:
    valued = any(each.claim.kind == "value" and each.claim.of == after.subject for each in readings)
    after = replace(
        after,
        last=next((each.claim for each in readings if not each.aside), readings[0].claim),
        named=[*after.named, *(term.value for term in clause.find("entity"))][-MAX_NAMED:],
        valued=valued or (before.valued and after.subject == before.subject),
        fronted=before.fronted or (before.last is None and clause.has("^ (in | for | at) the? entity comma")),
        aside=clause.has("link order the? entity") or (clause.opens("link") and clause.has("^ entity? order")),
    )
    if before.subject is not None and (clause.opens("versus", "within") or _of_rival(clause, before)):
        return replace(after, subject=before.subject, rival=after.subject, valued=before.valued)
    return after


def follows(clause: Clause, context: Context) -> bool:
    """`followed by B on 5m and C on 4m`: C follows too."""
    goes_on = context.ranked and (clause.opens_with("then") or (context.following and clause.opens("and", "comma")))
    return clause.opens("followed") or bool(goes_on and clause.has("entity") and not clause.has("verb"))


def _other_of_pair(pair: Subject, term: Term) -> Subject | None:
    """After `A and B ...`, `B lent 5m more` is more than A."""
    key = pair.key(term.value.dimension)
    others = [value for value in key.values if value not in term.value.values] if key and not key.exclude else []
    return pair.at(term.value.dimension, *others) if key and len(key.values) == 2 and len(others) == 1 else None


def _left(clause: Clause) -> list[Term]:
    return clause.terms[: next((at for at, term in enumerate(clause.terms) if term.kind in _PIVOTS), None)]


def _of_rival(clause: Clause, context: Context) -> bool:
    """In `5m, 1m above B, at 4m` the last number is B's, since the subject has had its own."""
    compared = context.last is not None and context.last.kind in ("gap", "growth", "ratio", "share_gap")
    bare = clause.has("^ (at | to | on) amount $") or (clause.opens("with") and clause.has("^ amount $"))
    bracketed = clause.opens_with("(") and clause.has("^ amount (thing | facet)? $")
    moved = context.last is not None and context.last.over_time
    return compared and not moved and context.rival is not None and (bracketed or (bare and context.valued))
