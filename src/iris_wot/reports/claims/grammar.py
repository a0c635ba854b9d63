"""The grammar reader: a sentence becomes claims, and every term of it must be answered for.

Each clause is bound to a metric, read by the one rule that its terms call for, and then negated or quantified.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from iris_wot.reports.claims.changes import read_change
from iris_wot.reports.claims.clauses import MEMBERSHIP, MENTION, PREDICATE, Clause, split
from iris_wot.reports.claims.comparisons import read_comparison, read_gap
from iris_wot.reports.claims.frame import Context, Frame, Reading, World, during
from iris_wot.reports.claims.language import BOUNDS, Claim, Subject, Unverifiable, whole
from iris_wot.reports.claims.metrics import CUES, NARROWING, Need
from iris_wot.reports.claims.ranks import read_follower, read_members, read_rank
from iris_wot.reports.claims.terms import Found, Term, matches, rewrite
from iris_wot.reports.claims.times import Days
from iris_wot.reports.claims.values import read_value
from iris_wot.warehouse.catalog import PERIOD

Rule = Callable[[Frame], list[Reading]]

#: The first pattern that a clause holds picks its rule.
RULES: tuple[tuple[str, Rule], ...] = (
    ("move", read_change),
    ("gap", read_gap),
    ("compare comma? .{0,3} order", read_rank),
    ("compare | as | regain | ratio | multiple", read_comparison),
    ("lead (the | a | amount | by | all | of){0,3} (entity | other | quantifier | period | average)", read_comparison),
    ("order | lead", read_rank),
    ("next", read_follower),
    ("best .* entity | entity .* best", read_members),
    ("", read_value),
)


class Grammar:
    def __init__(self, world: World, cited: Mapping[str, str], text: str) -> None:
        self.world, self.cited, self.text = world, cited, text
        self.context = Context()

    def read(self, terms: list[Term]) -> list[tuple[Clause, list[Reading]]]:
        """Nothing for a sentence that asserts nothing. Raises `Unverifiable` for one that cannot be read whole."""
        earlier, self.context = self.context, Context()
        clauses = split(_prepare(terms, self.world))
        if len(clauses) == 1 and (scope := self._scope(clauses[0])) is not None:
            return [(clauses[0], scope)] if scope else []
        self._refuse(term for term in terms if term.kind in ("unknown", "cite"))
        context = Context(metrics=earlier.metrics, named=earlier.named)
        if clauses[0].has("^ (in | at | on)? it | next | later") or clauses[0].opens("followed"):
            context = replace(earlier, rival=None, last=None) if earlier.subject else context
            if not earlier.subject and not clauses[0].has(f"{MENTION} | period | it verb (a | amount | none)"):
                raise Unverifiable("It does not say what it is about.")
        read = []
        for at, clause in enumerate(clauses):
            self._borrow(clause, clauses[at + 1 :], context)
            readings, context = self._clause(clause, clauses[at + 1 : at + 2], context)
            read.append((clause, readings))
        self.context = context
        return read

    def _refuse(self, terms: Iterable[Term]) -> None:
        words = [self.text[term.start : term.end] for term in terms]
        if words:
            raise Unverifiable(f"No claim accounts for {', '.join(repr(word) for word in dict.fromkeys(words[:5]))}.")

    def _scope(self, clause: Clause) -> list[Reading] | None:
        """A heading or a remark, which names things and asserts nothing of them; else None."""
        heading = not clause.has("verb | portion | reach | lead | entity | own") and not clause.has("amount")
        if clause.has("order") and heading and clause.has("^ group colon .* order"):
            clause.take("order")
        if any(matches_predicate(term) for term in clause.find(*PREDICATE.split(" | "))):
            return None
        if clause.has(f"{MEMBERSHIP} | move .* verb | verb .* move | ^ (?! the? move) .* move"):
            return None
        unknown = clause.take("unknown")
        about_data = clause.has(
            f"{MENTION} | {' | '.join(CUES)} | period | span | book | group | stranger | census | year"
        )
        names = [term for term in unknown if not self.text[term.start].islower() and self.text[term.start] != "?"]
        self._refuse(unknown if about_data or clause.has("quality | share | much | total") else names)
        counts = [term for term in clause.find("quantifier") if term.value.tally]
        if clause.has("verb | portion | reach") and about_data and not clause.has("meta"):
            if not counts or (clause.has("topic | thing | metric | entity") and not clause.has("quantifier $")):
                return None if clause.has("quantifier") else self._vague()
        frame = Frame(clause, self.world.binder.asked[0], self.world, Context())
        for term in clause.find("period", "span", "entity"):
            if term.kind == "entity" and clause.has("verb | quality") and term.value.dimension in self.world.axes:
                self._vague()
            for days in term.value if term.kind == "period" else ():
                self._dated(frame, days)
            if term.kind == "span":
                self._dated(frame, Days(term.value[0].start, term.value[1].end))
        clause.take(
            "period", "span", "entity", "best", "except", "share", "before", "quantifier", "selection", "only", "move"
        )
        readings = _census(frame, Subject())
        for term in counts:
            claim = Claim(
                "count", frame.metric, term.value.tally, along=frame.dimension(term.value.dimension, Subject(), True)
            )
            readings.append(Reading(claim, term.cites[0] if term.cites else None))
        clause.take(
            *(() if about_data else ("quality", "much", "little", "other", "any", "than", "versus", "edge", "step"))
        )
        self._refuse(clause.left_over)
        return readings

    def _dated(self, frame: Frame, days: Days) -> None:
        """A heading's period must be in the data, for one of its metrics."""
        for metric in self.world.binder.fetched[1:]:
            with suppress(Unverifiable):
                replace(frame, metric=metric).when([days])
                return
        frame.when([days])

    def _vague(self) -> list[Reading]:
        raise Unverifiable("It says something of the data that has no exact meaning.")

    def _borrow(self, clause: Clause, later: list[Clause], context: Context) -> None:
        """`With 145 cards, junior ...`: a clause put in front is about the subject that follows."""
        in_front = clause.opens("with", "link") or clause.has(
            "^ (at | move | order | compare | lead | the order | a move)"
        )
        fronted = (
            (context.subject is None
            and in_front
            and not clause.has("verb"))
            or (clause.has("order")
            and context.subject is None)
        )
        if not fronted or not later or later[0].opens("break", "followed", "versus", "and"):
            return
        main = next((other for other in later if other.has(f"{MENTION} | period")), None)
        if main is None:
            return
        stop = next(
            (at for at, term in enumerate(main.terms) if term.kind in ("compare", "lead", "than", "versus")), None
        )
        own = clause.terms[: next((at for at, t in enumerate(clause.terms) if t.kind in ("compare", "lead")), None)]
        for kinds in (("entity", "best"), ("period",)):
            if not any(term.kind in kinds or (term.kind in ("span", "before") and "period" in kinds) for term in own):
                if "period" not in kinds or not (clause.joint and clause.joint.value == "after"):
                    clause.terms[:0] = [replace(term) for term in main.terms[:stop] if term.kind in kinds]

    def _clause(self, clause: Clause, following: list[Clause], context: Context) -> tuple[list[Reading], Context]:
        if clause.has("total") and any(t.kind == "total" and t.value == "wide" for t in clause.terms):
            if self.world.vocabulary.fixed or self.world.vocabulary.excluded:
                raise Unverifiable("The data is filtered, so it has no figure for the whole.")
        anchor, context = context, _enter(clause, context)
        metrics = self._metrics(clause, following, context)
        readings: list[Reading] = []
        for metric in metrics:
            frame = Frame(Clause(clause.terms, clause.joint), metric, self.world, replace(context))
            own = self._predicate(frame)
            readings += own if len(metrics) == 1 else [replace(reading, firm=False) for reading in own]
        after = frame.context
        after.metrics, after.last = tuple(metrics) if len(metrics) == 1 else (), readings[0].claim
        after.named = [*after.named, *(t.value for t in clause.terms if t.kind == "entity")][-50:]
        after.valued = any(r.claim.kind == "value" and r.claim.of == after.subject for r in readings) or (
            anchor.valued and after.subject == anchor.subject
        )
        if anchor.subject is not None and (clause.opens("versus", "within") or _of_rival(clause, anchor)):
            after.subject, after.rival, after.valued = anchor.subject, after.subject, anchor.valued
        return readings, after

    def _predicate(self, frame: Frame) -> list[Reading]:
        clause = frame.clause
        rule = next(rule for pattern, rule in RULES if clause.has(pattern))
        if any(t.kind == "amount" and t.value[0].unit == "times" for t in clause.terms) and not clause.has("move"):
            rule = read_comparison
        if rule is read_members and not any(t.value.dimension in self.world.axes for t in clause.find("entity")):
            rule = read_value
        if rule is read_value and not clause.has("amount") and clause.has("best") and clause.has("period"):
            rule = read_members
        listed = frame.context.last and frame.context.ranked and clause.opens("and", "comma", "link")
        listed = listed and (frame.context.following or bool(clause.joint and clause.joint.value == "then"))
        frame.context.following = False
        if rule is read_value and (
            clause.opens("followed") or (listed and clause.has("entity") and not clause.has("verb"))
        ):
            rule, frame.context.following = read_follower, True
        readings = rule(frame)
        subject = frame.context.subject or Subject()
        if clause.take("partial"):
            readings.append(Reading(Claim("partial", frame.metric, whole(1), subject)))
        readings = _quantify(frame, _negate(frame, readings)) + _census(frame, subject)
        if any(reading.claim.amount.step or reading.claim.amount.loose for reading in readings):
            clause.take("quality", "much", "little")  # The number says how high is high.
        self._refuse(clause.left_over)
        return readings

    def _metrics(self, clause: Clause, following: list[Clause], context: Context) -> list[str]:
        hints = context.metrics
        if following and context.last is None and not following[0].opens("break"):
            if not following[0].has(MENTION) or clause.opens("with") or clause.has("^ at"):
                with suppress(Unverifiable):
                    if not following[0].has("thing") or not clause.has("order | lead | compare"):
                        ahead = self._bind(following[0], (), context)
                        hints = (*ahead, *hints) if len(ahead) == 1 else hints
        return self._bind(clause, hints, context)

    def _bind(self, clause: Clause, hints: tuple[str, ...], context: Context) -> list[str]:
        binder, amounts = self.world.binder, [term for term in clause.terms if term.kind == "amount"]
        units = {amount.unit for term in amounts for amount in term.value if amount.value or amount.unit != "plain"}
        cited = next((self.cited[c] for term in amounts for c in term.cites if c in self.cited), None)
        need = Need(hints=hints, cited=cited)
        if "money" in units or ("plain" in units and not clause.has("ratio")):
            return binder.bind(clause.terms, replace(need, unit="money" if "money" in units else "plain"))
        relative = clause.has("move | compare | lead | as")
        levels = any(clause.before(term, "to | at | from") for term in amounts if term.value[0].unit == "percent")
        if not units & {"percent", "points"} or (relative and "points" not in units and not levels):
            return binder.bind(clause.terms, replace(need, additive=clause.has("share")))
        if self._is_rate(clause, hints, context):
            with suppress(Unverifiable):
                return binder.bind(clause.terms, replace(need, unit="percent"))
        return binder.bind(clause.terms, replace(need, additive=True))

    def _is_rate(self, clause: Clause, hints: tuple[str, ...], context: Context) -> bool:
        """Whether a percentage is a rate's own value, and no share."""
        metrics = self.world.cells.catalog.metrics
        for term in clause.terms:
            risky = term.kind == "topic" and term.value in NARROWING
            if risky and clause.before(term, "(amount | share) of (the | all | total | house | own | facet)*"):
                return False
        for term in clause.terms:
            if term.kind == "metric" and all(metrics[name].unit == "percent" for name in term.value.metrics):
                return True
            said = term.value.concepts if term.kind == "metric" else ((term.kind, term.value),)
            if any(tag == ("facet", "percent") or (tag[0] == "topic" and tag[1] in NARROWING) for tag in said):
                return term.kind != "metric" or not clause.has("share | portion")
        if (
            clause.has("share | portion | amount of | metric | topic")
            or (clause.opens("or")
            and not clause.has("compare | move | gap"))
        ):
            return False
        if context.last and context.last.kind in ("share", "share_gap"):
            return False
        if hints:
            return metrics[hints[0]].unit == "percent"
        return any(metrics[name].unit == "percent" for name in self.world.binder.asked)


def matches_predicate(term: Term) -> bool:
    return not (term.kind == "move" and term.value == "any")


def _prepare(terms: list[Term], world: World) -> list[Term]:
    """Rewrites that need the whole sentence."""
    # `12-month loans outnumber 36-month loans, 131 to 130` gives each side's value.
    terms = rewrite(
        terms,
        "(?<= entity | thing) (comma | by)? amount (to | versus) amount (?= comma | $)",
        lambda found: found.becomes("score", tuple(found.all("amount"))),
    )
    terms = rewrite(terms, "(?<= verb) none of (?= the? best)", lambda f: [*f.becomes("not"), *f.becomes("among")])
    # `falls 5m short of` is no change.
    terms = rewrite(
        terms, "move amount compare", lambda f: f.terms[1:] if f.get("move") == f.get("compare") == "low" else None
    )
    terms = rewrite(terms, "order [^ comma]{0,8} (of | among) quantifier", _of_any)
    if len(world.calendar.steps) == 3 and not matches(terms, "period | span | amount"):
        terms = rewrite(terms, "move much? comma? and? link move", lambda found: _in_turn(found, world))
    asked_average = any(world.binder.is_average(name) and _is_money(world, name) for name in world.binder.asked)
    if any(term.kind in ("group", "best") for term in terms) and not asked_average:
        # Beside a word for groups, `average` is over those groups.
        terms = rewrite(terms, "average (?! thing)", lambda found: [*found.terms, *found.becomes("spread")])
    return terms


def _of_any(found: Found) -> list[Term] | None:
    """`the lowest of any term` only names the field."""
    *before, last = found.terms
    return (
        [*before, replace(last, kind="group", value=last.value.dimension)]
        if last.value.tally == whole(1, ">=")
        else None
    )


def _in_turn(found: Found, world: World) -> list[Term] | None:
    """With three periods, `rose and then fell` can only mean one step each."""
    if found.get("link") != "then":
        return None
    first, second = (found.becomes("period", (Days(step.start, step.end),)) for step in world.calendar.steps[1:])
    return [found.terms[0], *first, *found.terms[1:], *second]


def _is_money(world: World, metric: str) -> bool:
    return world.cells.catalog.metrics[metric].unit == "money"


def _of_rival(clause: Clause, context: Context) -> bool:
    """In `5m, 1m above B, at 4m` the last number is B's, since the subject has had its own."""
    just_compared = context.last is not None and context.last.kind in ("gap", "growth", "ratio", "share_gap")
    bare = clause.has("^ (at | to | on) amount $") or (clause.opens("with") and clause.has("^ amount $"))
    return bool(just_compared and context.valued and context.rival is not None and bare)


def _enter(clause: Clause, context: Context) -> Context:
    """The context as a clause sees it."""
    if _of_rival(clause, context):
        return replace(context, subject=context.rival)
    if context.subject is None:
        return context
    if clause.opens("within"):
        part_of = context.last and context.last.amount.unit in ("percent", clause.find("amount")[0].value[0].unit)
        if part_of:
            grouped = any(key.dimension != PERIOD for key in context.subject.keys) or context.subject.along
            return replace(context, subject=during(Subject(), context.subject) if grouped else Subject())
    if clause.opens("break") and not clause.has("it"):
        return replace(context, subject=during(Subject(), context.subject), rival=None, ranked=None)
    if clause.opens("versus") and not clause.has(
        f"{MENTION} | period | span | before | total | house | average | other"
    ):
        if context.rival is None:
            raise Unverifiable("It does not say what it compares with.")
        return replace(context, subject=context.rival)
    return context


def _negate(frame: Frame, readings: list[Reading]) -> list[Reading]:
    clause = frame.clause
    negations = clause.take("not")
    if not negations and clause.has("amount | compare | move"):
        negations = clause.take("none")
    if not negations:
        return readings
    exact = any(r.claim.amount.step and r.claim.amount.relation not in BOUNDS for r in readings)
    if len(negations) > 1 or exact or len({reading.claim.kind for reading in readings}) > 1:
        raise Unverifiable("It denies something, and what is true instead cannot be told.")
    if any(term.kind == "quantifier" and term.value.tally is None for term in clause.find("quantifier")):
        raise Unverifiable("`Not every` and `every ... not` can be read either way.")
    if clause.has("both | all | only"):
        raise Unverifiable("It is not clear how far the denial reaches.")
    for term in clause.find("quantifier"):
        if term.value.tally == whole(1, ">="):  # `not ... any` is `none`
            clause.terms = [
                replace(t, value=replace(t.value, tally=whole(0))) if t is term else t for t in clause.terms
            ]
            return readings
    if clause.has("never") and frame.world.calendar.steps and not clause.has("period"):
        return [replace(r, claim=replace(r.claim, each=PERIOD, tally=whole(0))) for r in readings]
    return [replace(reading, claim=replace(reading.claim, negated=True)) for reading in readings]


def _quantify(frame: Frame, readings: list[Reading]) -> list[Reading]:
    clause, subject = frame.clause, frame.context.subject or Subject()
    terms = clause.take("quantifier")
    if len(terms) > 1 or (terms and any(reading.claim.each for reading in readings)):
        raise Unverifiable("It counts groups in two ways at once.")
    if not terms:
        return readings + _alone(frame, readings)
    quantifier = terms[0].value
    along, tally = frame.dimension(quantifier.dimension, subject, free=True), quantifier.tally
    clause.take("only")
    made = []
    for reading in readings:
        claim = reading.claim
        if claim.kind == "share" and tally and tally.value > 1 and tally.unit == "plain" and not clause.has("each"):
            # `two regions make up 58%` is of the two largest, together.
            pooled = replace(claim, of=replace(claim.of, along=along, top=int(tally.value)))
            made.append(replace(reading, claim=pooled, firm=claim.amount.relation not in BOUNDS))
            if claim.amount.relation not in BOUNDS or clause.has("together | portion"):
                continue
        key = claim.of.key(along)
        if key and len(key.values) == 1 and not key.exclude and along != PERIOD:
            raise Unverifiable("It names one group and counts groups too.")
        made.append(replace(reading, claim=replace(claim, each=along, tally=tally)))
    frame.context.subject = Subject(along=along, top=0)  # Nothing after it may lean on so vague a subject.
    return made


def _alone(frame: Frame, readings: list[Reading]) -> list[Reading]:
    """`only A exceeds 5m` also says that no other does."""
    if not frame.clause.take("only"):
        return []
    claim = readings[0].claim
    if (claim.amount.step and claim.amount.relation not in BOUNDS) or claim.kind == "rank":
        return []
    if (
        frame.clause.has("(entity | best | group) only")
        and claim.kind in ("value", "share")
        and frame.clause.has("portion | best")
    ):
        return []
    along = frame.dimension(None, claim.of)
    count = whole(len({reading.claim.of for reading in readings}))
    return [Reading(replace(claim, of=claim.of.without(along), each=along, tally=count), firm=False)]


def _census(frame: Frame, subject: Subject) -> list[Reading]:
    """`the six years` says that there are six."""
    readings = []
    for term in frame.clause.take("census"):
        near = [t for t in frame.clause.terms if t.kind in ("group", "quantifier")]
        nearest = min(near, key=lambda other: abs(other.start - term.start))
        along = frame.dimension(nearest.value if nearest.kind == "group" else nearest.value.dimension, subject, True)
        within = (
            Subject(subject.keys, subject.prior)
            if subject.key(along) and len(subject.key(along).values) > 1
            else Subject()
        )  # type: ignore[union-attr]
        readings.append(Reading(Claim("count", frame.metric, term.value[0], within, along=along), term.cites[0]))
    return readings
