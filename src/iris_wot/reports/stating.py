"""An author's claims become sentences: code completes them, computes and cites their amounts, and words them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from rapidfuzz import process

from iris_wot.errors import Invalid, unknown
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import OPEN, Amount, Claim, Subject, Unit, Unverifiable, Withheld, whole
from iris_wot.reports.claims.figures import cell_of
from iris_wot.reports.claims.wording.clause import at_time, is_figure, timed
from iris_wot.reports.content import Sentence
from iris_wot.reports.figures import style
from iris_wot.reports.formats import EXACT
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import PERIOD

_CHANGES = ("gap", "growth")
_UNITS: dict[str, Unit] = {"money": "money", "percent": "percent", "points": "points", "times": "times"}


def state(
    claims: Sequence[Claim],
    material: Material,
    pick: Callable[[list[str]], int],
    after: Sequence[Sequence[Claim]] = (),
    heading: bool = False,
) -> Iterator[Sentence]:
    """As few sentences as say them all, each in the way that `pick` picks. Raises `Invalid`, saying what to change.

    Nothing is judged here: the amounts are the author's arithmetic, and compliance has its own.
    """
    complete = _with_caveats([_completed(claim, material) for claim in claims], material)
    figures = {claim: _figure(claim, material) for claim in complete}
    stated = dict(zip(_amounted(figures, material), complete, strict=True))
    for together in material.wording.split(list(stated), heading):
        # How many digits a number takes depends on its neighbours, so each sentence is worked out on its own.
        own = {stated[claim]: figures[stated[claim]] for claim in together}
        marked = [
            replace(claim, figure=f"\0{at}") if figure else claim
            for at, (claim, figure) in enumerate(zip(_amounted(own, material), own.values(), strict=True))
        ]
        ways = material.wording.ways(marked, after, heading)
        text = ways[pick(ways)]
        cited = _cited(marked, list(own.values()), text, material)
        for before, now in zip(marked, cited, strict=True):
            text = text.replace(f"[{before.figure}]", f"[{now.figure}]") if before.figure else text
        after = [*after, cited]
        yield Sentence(text=text, claims=tuple(cited))


def _cited(claims: list[Claim], figures: list[Figure | None], text: str, material: Material) -> list[Claim]:
    """Figures are entered in the order of reading, and only those that the text shows."""
    places = {at: text.find(f"[{claim.figure}]") for at, claim in enumerate(claims) if claim.figure}
    ids = {
        at: material.figures.add(figure.recipe).id
        for at in sorted(places, key=places.__getitem__)
        if places[at] >= 0 and (figure := figures[at])
    }
    return [replace(claim, figure=ids.get(at)) for at, claim in enumerate(claims)]


def _completed(claim: Claim, material: Material) -> Claim:
    """With what an author may leave unsaid, and without any amount that code can compute."""
    claim = replace(claim, amount=OPEN, sign=1, figure=None) if is_figure(claim) else replace(claim, figure=None)
    if claim.aspect:
        return replace(claim, amount=whole(1)) if claim.amount == OPEN and not material.recipe(claim) else claim
    if claim.part >= len(material.parts):
        raise Invalid(f"This document has no part {claim.part}.")
    answer = material.parts[claim.part]
    _require_known(claim, material)
    if claim.amount == OPEN and claim.kind in ("rank", "missing", "partial"):
        claim = replace(claim, amount=whole(1))
    axes = [name for name in answer.summary.dimensions if name != PERIOD]
    if claim.kind in ("rank", "count") and claim.along is None:
        named = [name for name in axes if claim.kind == "count" or claim.of.key(name)] or [PERIOD]
        claim = replace(claim, along=named[0], across=named[1] if named[1:] and claim.kind == "rank" else None)
    over_time = claim.by != "value" or bool(claim.each and claim.kind in _CHANGES)
    if claim.against is None and (claim.kind in _CHANGES or over_time):
        try:
            claim = replace(claim, against=material.facts.evaluators[claim.part].cells.before(claim.of))
        except Unverifiable as why:
            raise Invalid(f"{why} Give `against`, or in a trend name a step in `of`.") from why
    if over_time and claim.against:
        claim = replace(claim, against=timed(claim.against), over_time=bool(claim.each))
    if claim.kind == "share" and claim.against == timed(claim.of):
        claim = replace(claim, against=None)
    if claim.kind in _CHANGES or over_time:
        _require_comparable(claim, answer)
    return replace(claim, of_shown=_passes_over_some(claim, material))


def _require_comparable(claim: Claim, answer: Answer) -> None:
    """A change with no number, such as a direction or a rank, has no figure to refuse it."""
    now, then = (cell_of(timed(each)) for each in (claim.of, claim.against or claim.of))
    if now is None or then is None or now == then:
        return
    cells, metric = answer.cells, claim.metric
    if not (
        cells.comparable(metric) if now.prior != then.prior else cells.whole(metric, now) and cells.whole(metric, then)
    ):
        raise Invalid("One of these periods is incomplete, so they cannot be compared. State each value alone.")


def _require_known(claim: Claim, material: Material) -> None:
    summary, cells = material.parts[claim.part].summary, material.facts.evaluators[claim.part].cells
    if claim.metric not in summary.metrics:
        raise Invalid(unknown("metric in this result", claim.metric, summary.metrics))
    subjects = (claim.of, claim.against or Subject())
    keys = [key for subject in subjects for key in subject.keys]
    ranged = (claim.along, claim.across, claim.each, *(subject.along for subject in subjects))
    for dimension in (*filter(None, ranged), *(key.dimension for key in keys)):
        if dimension not in summary.dimensions:
            raise Invalid(unknown("dimension in this result", dimension, summary.dimensions))
    for key in keys:
        known = dict.fromkeys(cells.every(key.dimension))
        if strangers := [value for value in key.values if value not in known]:
            near = [name for name, _, _ in process.extract(strangers[0][:200], list(known), limit=5)]
            raise Invalid(f"There is no {key.dimension} {strangers[0][:200]!r}. The nearest are {near}.")
    if summary.prior is None and any(subject.prior for subject in subjects):
        raise Invalid("This result has no prior period. In a trend, name each step with the key `period`.")


def _passes_over_some(claim: Claim, material: Material) -> bool:
    """It ranges over groups of which some are withheld, so that its sentence must say "among those shown"."""
    if not (ranged := claim.each or claim.along or claim.of.along):
        return False
    try:
        if not claim.each:
            material.facts.measure(replace(claim, of_shown=False))
    except Unverifiable as why:
        return isinstance(why, Withheld)
    by = {ranged, *(key.dimension for key in claim.of.keys)}
    return material.parts[claim.part].cells.hides(claim.metric, by, claim.of.prior)


def _with_caveats(claims: list[Claim], material: Material) -> list[Claim]:
    """What it would mislead to leave out: that a place is shared, and that a period is incomplete."""
    caveats = []
    for claim in (claim for claim in claims if not (claim.aspect or claim.each)):
        if claim.kind == "value" and _is_partial(claim, material.parts[claim.part]):
            caveats.append(Claim("partial", claim.metric, whole(1), claim.of, part=claim.part))
        elif claim.kind == "rank":
            ties = replace(claim, kind="ties", amount=whole(0, ">"))
            level = [c for c in claims if replace(c, of=claim.of) == claim and _field(c) == _field(claim)]
            named = len(set(level)) - 1 if claim.by == "value" and claim.amount == whole(1) else 0
            with suppress(Unverifiable):
                caveats += [ties] * (material.facts.measure(ties).value > named)
                caveats += _direction(claim, claims, material)
    return list(dict.fromkeys([*claims, *caveats]))


def _direction(rank: Claim, claims: list[Claim], material: Material) -> list[Claim]:
    """The first by change had the largest increase only if it rose, which is a claim of its own."""
    if rank.by == "value" or rank.against is None or rank.amount != whole(1) or rank.negated:
        return []
    change = Claim(rank.by, rank.metric, OPEN, rank.of, at_time(rank.of, rank.against), part=rank.part)
    if change in claims:
        return []
    size, high = material.facts.measure(change).value, rank.end == "high"
    return [replace(change, amount=whole(0, ">" if high else "<"))] * (size > 0 if high else size < 0)


def _field(rank: Claim) -> Subject:
    return rank.of.without(rank.along or "").without(rank.across or "")


def _is_partial(claim: Claim, answer: Answer) -> bool:
    cells, cell = answer.cells, cell_of(claim.of)
    if cell is None or answer.catalog.is_stock(claim.metric):
        return False
    return cells.partial(cell) or not (cell.keys or cell.prior or cells.steps or answer.summary.current.complete)


def _figure(claim: Claim, material: Material) -> Figure | None:
    if claim.amount != OPEN:
        return None
    if claim.each or (recipe := material.recipe(claim)) is None:
        raise Invalid(f"Code cannot give this {claim.kind} a number. Give it a bound, such as `above`.")
    return material.figures.work_out(recipe)


def _amounted(figures: dict[Claim, Figure | None], material: Material) -> Iterator[Claim]:
    """Each with its figure as it will be written. The words around a change give its direction."""
    sizes = {
        claim: (figure.value.copy_abs() if claim.kind in _CHANGES else figure.value, style(figure))
        for claim, figure in figures.items()
        if figure
    }
    steps = dict(zip(sizes, material.formats.steps(list(sizes.values())), strict=True))
    for claim, figure in figures.items():
        if figure is None:
            yield claim
            continue
        size, step = sizes[claim][0], material.figures.step(figure.recipe) or steps[claim]
        written = Decimal(f"{size.quantize(step, context=EXACT):f}")
        amount = Amount(written, Decimal(f"{step:f}"), _UNITS.get(figure.unit, "plain"))
        yield replace(claim, amount=amount, sign=-1 if size != figure.value else 1)
