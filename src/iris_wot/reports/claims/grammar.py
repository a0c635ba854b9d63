"""The grammar reader: a sentence becomes claims, and every term of it must be answered for.

Each clause is bound to a metric, read by the one rule that its terms call for, and then negated or quantified.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from iris_wot.reports.claims import discourse, logic
from iris_wot.reports.claims.changes import read_change
from iris_wot.reports.claims.claim import Claim, Subject, Unverifiable, whole
from iris_wot.reports.claims.clauses import MENTION, Clause, split
from iris_wot.reports.claims.comparisons import read_comparison, read_gap, read_tie
from iris_wot.reports.claims.fitness import check_fit
from iris_wot.reports.claims.frame import Context, Frame, Reading, World
from iris_wot.reports.claims.headings import is_heading, read_heading
from iris_wot.reports.claims.idioms import plain
from iris_wot.reports.claims.implied import implied
from iris_wot.reports.claims.needs import metrics_of
from iris_wot.reports.claims.ranks import read_follower, read_members, read_places, read_rank
from iris_wot.reports.claims.terms import Term
from iris_wot.reports.claims.values import read_value

Rule = Callable[[Frame], list[Reading]]

#: The first pattern that a clause holds picks its rule.
RULES: tuple[tuple[str, Rule], ...] = (
    ("places", read_places),
    ("move", read_change),
    ("gap", read_gap),
    ("tie", read_tie),
    ("compare | as | regain | ratio | multiple", read_comparison),
    ("lead (the | a | amount | by | all | of | than){0,3} (entity | other | quantifier | period)", read_comparison),
    ("order | lead", read_rank),
    ("next", read_follower),
    ("member", read_members),
    ("", read_value),
)


class Grammar:
    """Reads the sentences of one text, in order."""

    def __init__(self, world: World, cited: Mapping[str, str], text: str) -> None:
        """`cited` gives the metric of each figure."""
        self.world, self.cited, self.text = world, cited, text
        self.context = Context()

    def read(self, terms: list[Term]) -> list[Reading]:
        """Nothing for a sentence that asserts nothing. Raises `Unverifiable` for one that cannot be read whole."""
        earlier, self.context = self.context, Context()
        clauses = split(plain(terms, self.world))
        if len(clauses) == 1 and is_heading(clauses[0]):
            readings = read_heading(Frame(clauses[0], self.world.binder.asked[0], self.world, Context()))
            self._refuse(clauses[0].left_over)
            return readings
        self._refuse([term for term in terms if term.kind in ("unknown", "cite", "cause")])
        if not clauses:
            return []
        context, readings = discourse.opening(clauses, earlier), []
        for at, clause in enumerate(clauses):
            if context.subject is None:
                discourse.borrow(clause, clauses[at + 1 :])
            own, context = self._clause(clause, clauses[at + 1 : at + 2], context)
            readings += own
        self.context = context
        return readings

    def _clause(self, clause: Clause, following: list[Clause], before: Context) -> tuple[list[Reading], Context]:
        words = self.world.vocabulary
        if (words.fixed or words.excluded) and any(term.value == "wide" for term in clause.find("total")):
            raise Unverifiable("The data is filtered, so it has no figure for the whole.")
        context = discourse.entering(clause, before)
        metrics = metrics_of(clause, self._hints(clause, following, context), self.world, context, self.cited)
        readings: list[Reading] = []
        for metric in metrics:
            frame = Frame(Clause(clause.terms, clause.joint), metric, self.world, replace(context))
            own = self._predicate(frame)
            readings += (
                own if len(metrics) == 1 and not frame.doubtful else [replace(reading, firm=False) for reading in own]
            )
        frame.context.metrics = tuple(metrics) if len(metrics) == 1 else ()
        return readings, discourse.leaving(clause, before, frame.context, readings)

    def _hints(self, clause: Clause, following: list[Clause], context: Context) -> tuple[str, ...]:
        """An opening clause that names no metric may leave it to the next: `A leads, with a default rate of 5%`."""
        opening = following and context.last is None and not following[0].opens("break")
        if opening and (not following[0].has(MENTION) or clause.opens("with") or clause.has("^ entity? at")):
            with suppress(Unverifiable):
                if len(ahead := metrics_of(following[0], (), self.world, context, self.cited)) == 1:
                    return (*ahead, *context.metrics)
        return context.metrics

    def _predicate(self, frame: Frame) -> list[Reading]:
        clause = frame.clause
        rule = next(rule for pattern, rule in RULES if clause.has(pattern))
        frame.context.following = rule is read_value and discourse.follows(clause, frame.context)
        readings = read_follower(frame) if frame.context.following else rule(frame)
        subject = frame.context.subject or Subject()
        if clause.take("partial"):
            readings.append(Reading(Claim("partial", frame.metric, whole(1), subject), aside=True))
        logic.settle(frame, readings)
        check_fit(frame, readings)
        readings = logic.quantify(frame, logic.negate(frame, readings)) + logic.census(frame, subject, readings)
        readings += implied(frame, readings)
        self._refuse(clause.left_over)
        return readings

    def _refuse(self, terms: Sequence[Term]) -> None:
        if words := list(dict.fromkeys(self.text[term.start : term.end] for term in terms))[:5]:
            raise Unverifiable(f"No claim accounts for {', '.join(f'“{word}”' for word in words)}.")
