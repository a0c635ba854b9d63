"""A number that a person has tied to a question."""

from iris_wot.jobs.tieout.engine.answers import Answers
from iris_wot.jobs.tieout.engine.figures import Figure, Reading
from iris_wot.jobs.tieout.engine.naming import Naming
from iris_wot.jobs.tieout.numbers import Tie
from iris_wot.questions import Decline, read_question
from iris_wot.reports.claims.claim import Claim, Unverifiable, whole
from iris_wot.reports.claims.figures import subject_of
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.periods import between


async def answered(tie: Tie, written: Reading, naming: Naming, answers: Answers) -> Reading:
    """A question that names no period is of the paper's, so the tie holds for the next edition too."""
    by = f" by {tie.by}" * bool(tie.by)
    if not tie.question:
        return Reading(doubt=f"From elsewhere{f': {tie.source}' * bool(tie.source)}{f' (said{by})' * bool(by)}.")
    note, query = f"Tied{by} to “{tie.question}”.", read_question(tie.question, naming.lexicon.source)
    if isinstance(query, Decline):
        return Reading(doubt=f"{note} {query.reason}")
    if not query.periods and not query.grain and (window := naming.clock.window):
        label = between(*window, naming.clock.year_start).label
        dated = read_question(
            f"{tie.question.rstrip('?. ')} {'en' if query.language == 'fr' else 'in'} {label}", naming.lexicon.source
        )
        periods = (between(*window, naming.clock.year_start),)
        query = (
            query.model_copy(update={"periods": periods, "reading": f"{tie.question}, {label}"})
            if isinstance(dated, Decline)
            else dated
        )
    try:
        place = await answers.add(query)
    except Unverifiable as why:
        return Reading(doubt=f"{note} {why}")
    summary = answers.parts[place].summary
    if summary.dimensions and len(summary.shown) != 1:
        return Reading(doubt=f"{note} Its answer is not one figure.")
    cell = Cell(keys=summary.current.groups[summary.shown[0]].keys) if summary.dimensions else Cell()
    claim = Claim("value", query.metrics[0], whole(0), subject_of(cell), part=place)
    figure = Figure("claim", answers.evaluator(place).unit(claim), claim=claim, label=query.reading.rstrip("."))
    is_change = summary.catalog.metrics[claim.metric].derived is not None
    return Reading(figure, written.sign if is_change else 1, amount=written.amount, scales=written.scales, note=note)
