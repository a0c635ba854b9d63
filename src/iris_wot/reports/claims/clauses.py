"""A sentence's clauses: each asserts one thing. A fragment that asserts nothing joins its neighbour."""

from dataclasses import dataclass, field, replace

from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.metrics import CUES
from iris_wot.reports.claims.terms import Term, matches

JOINTS = ("comma", "and", "or", "link", "break", "colon", "with", "followed")
PREDICATE = (
    "amount | order | compare | lead | move | as | none | zero | not | regain | gap | next | missing | partial"
    " | score | tie | member | places"
)
MENTION = "entity | best | quantifier"
_CUE = f"({' | '.join(CUES)})"
_NAMING = (*CUES, "the", "of", "it")

#: Words that a clause may hold without any claim having to answer for them.
IDLE = frozenset(
    {
        *("the", "a", "of", "in", "at", "on", "for", "to", "by", "from", "with", "own", "it", "ne", "among", "between"),
        *("verb", "noun", "group", "meta", "window", "close", "comma", "colon", "link", "break", "and", "or"),
        *("total", "house", "book", "sums", "all", "both", "reach", "portion", "respectively", "either"),
        *("size", "many", "never", "lasting", "periodic", "spread", "together", "stranger", *CUES),
        *("still", "crossing", "inverse", "healthy", "throughout", "boundary"),
    }
)


@dataclass
class Clause:
    terms: list[Term]
    joint: Term | None = None
    """The word that opens it."""
    taken: set[Term] = field(default_factory=set)

    def has(self, pattern: str) -> bool:
        return matches(self.terms, pattern)

    def find(self, *kinds: str) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds and term not in self.taken]

    def take(self, *kinds: str) -> list[Term]:
        found = self.find(*kinds)
        self.taken.update(found)
        return found

    def before(self, term: Term, pattern: str) -> bool:
        """Whether the terms that lead up to one end in a pattern."""
        at = self.terms.index(term)
        return matches(self.terms[max(0, at - 8) : at], f"({pattern}) $")

    def after(self, term: Term, pattern: str) -> bool:
        at = self.terms.index(term)
        return matches(self.terms[at + 1 : at + 9], f"^ ({pattern})")

    def opens(self, *kinds: str) -> bool:
        return self.joint is not None and self.joint.kind in kinds

    def opens_with(self, *words: str) -> bool:
        return self.joint is not None and self.joint.value in words

    @property
    def left_over(self) -> list[Term]:
        return [term for term in self.terms if term.kind not in IDLE and term not in self.taken]


def split(terms: list[Term]) -> list[Clause]:
    clauses: list[Clause] = []
    waiting: Clause | None = None
    pairs: list[Clause] = []
    for piece in _pieces(terms):
        if waiting and piece.opens("and") and waiting.has(f"{_CUE} $") and _second_metric(piece):
            clauses += _for_each_metric(waiting, piece)
            waiting = None
            continue
        if clauses and not waiting and _is_gapped(clauses[-1], piece):
            piece.terms[:0] = [replace(term) for term in clauses[-1].find("move")]
        if clauses and not waiting and _continues(clauses[-1], piece):
            _join(clauses[-1], piece)
            continue
        if clauses and not waiting and piece.opens("and") and _only_metric(piece) and not clauses[-1].has("amount"):
            # `leads on amount and count` is two clauses.
            clauses.append(Clause([t for t in clauses[-1].terms if t.kind not in CUES] + piece.terms, piece.joint))
            continue
        if waiting and _is_pair(waiting) and piece.has("^ (entity (in | for)? entity) (joint | $)"):
            # `A (x) and B (y) share the lead` says it of each.
            pairs.append(waiting)
            waiting = None
        if pairs and piece.has("joint"):
            rest = piece.terms[next(at for at, term in enumerate(piece.terms) if term.kind == "joint") :]
            clauses += [Clause([*pair.terms, *rest], pair.joint) for pair in pairs]
            pairs = []
        if waiting:
            piece = _join(waiting, piece)
        waiting = None if _asserts(piece) else piece
        if not waiting:
            clauses.append(piece)
    if pairs:
        raise Unverifiable("It names several groups, and does not say how they relate.")
    if waiting and clauses:
        if waiting.opens("and", "or", "break", "followed") and waiting.has(f"{_CUE} | {MENTION} | period"):
            raise Unverifiable("Its last words name something, and do not say what of it.")
        _join(clauses[-1], waiting)
    return clauses or ([waiting] if waiting else [])


def _pieces(terms: list[Term]) -> list[Clause]:
    pieces = [Clause([])]
    for at, term in enumerate(terms):
        current = pieces[-1]
        ahead = terms[at + 1 : at + 5]
        if term.kind in JOINTS or (
            term.kind == "versus" and matches(ahead, "^ (the | a | only | total | average)* amount")
        ):
            if current.terms:
                pieces.append(Clause([], term))
            elif term.kind != "comma" and not (
                current.opens("followed", "break", "versus") or (current.joint and current.joint.value == "then")
            ):
                current.joint = term
            continue
        if term.kind in ("for", "on", "in", "of", "at", "verb", "sums", "portion", "average") and _second_amount(
            current, ahead
        ):
            pieces.append(Clause([term], Term("within", term.kind) if term.kind in ("of", "on") else Term("same")))
            continue
        if (
            term.kind in ("for", "in")
            and current.has("(compare | lead | places) .* entity $")
            and matches(ahead, "^ the? order")
        ):
            pieces.append(Clause([], Term("comma")))  # `beats B for second place`
        pieces[-1].terms.append(term)
    return [piece for piece in pieces if piece.terms]


def _second_amount(piece: Clause, ahead: list[Term]) -> bool:
    """`25 loans for 4.7m`, `34% of the 215bn total`."""
    simple = piece.has("amount") and not piece.has("move | compare | lead | range | between | from | ratio | as")
    return simple and matches(ahead, "^ (the | a | all | total | sums | of | house | own | book)* amount")


def _asserts(piece: Clause) -> bool:
    if piece.has("^ from (amount | (it | the | a) period? order)") and not piece.has("to amount"):
        return False
    if piece.has("^ (versus | except)") and not piece.has("verb | amount"):
        return False
    return piece.has(PREDICATE) or (piece.opens("followed") and piece.has("entity | period"))


def _continues(clause: Clause, piece: Clause) -> bool:
    if piece.opens("break", "colon", "followed"):
        return False
    if piece.has("^ (respectively | together | each | both | partial) $"):
        return True
    if not piece.opens("comma") or (piece.has(MENTION) and not piece.has("^ (versus | except)")):
        return False
    if clause.has("move"):
        bare = not clause.has("amount") and piece.has("^ (a? move)? (of | by)? amount")
        return bare or piece.has("^ (verb | move)? (from | of) amount .* to amount | ^ (to | by | from) amount")
    return piece.has("^ (versus | except)") and not piece.has(PREDICATE)


def _second_metric(piece: Clause) -> bool:
    return piece.has(f"^ (the | it)? {_CUE}") and _asserts(piece)


def _for_each_metric(first: Clause, piece: Clause) -> list[Clause]:
    """`Amount and count both fell`, or `were 5m and 9 respectively`, is a clause for each."""
    lead = next((at for at, term in enumerate(piece.terms) if term.kind not in _NAMING), len(piece.terms))
    start = max((at + 1 for at, term in enumerate(first.terms) if term.kind not in _NAMING), default=0)
    scope, said = (
        [term for term in terms if term.kind != "both"] for terms in (first.terms[:start], piece.terms[lead:])
    )
    amounts = [term for term in said if term.kind == "amount"]
    paired = all(len(term.value) == 2 for term in amounts) and len(amounts) < 2
    if not paired or matches([*scope, *said], f"{_CUE} | best | not") or not matches(said, "move | amount | order"):
        raise Unverifiable("It says one thing of two metrics at once. Give each its own clause.")
    clauses = []
    for at, metric in enumerate((first.terms[start:], piece.terms[:lead])):
        own = [replace(t, value=t.value[at : at + 1], cites=t.cites[at : at + 1]) if t in amounts else t for t in said]
        clauses.append(Clause([*scope, *metric, *own], Term("break") if at else first.joint))
    return clauses


def _is_gapped(clause: Clause, piece: Clause) -> bool:
    """`fell by 9 in 2022 and by 5 in 2023` leaves out its second verb."""
    like = piece.opens("and", "comma") and piece.has("^ by? amount thing? in period $")
    return like and clause.has("move by? amount thing? in period $")


def _is_pair(piece: Clause) -> bool:
    return piece.has("entity (in | for)? entity $") and not piece.has("verb")


def _only_metric(piece: Clause) -> bool:
    kinds = {term.kind for term in piece.terms}
    return bool(kinds & set(CUES)) and kinds <= {*CUES, "the", "of", "in", "on", "by", "for", "both"}


def _join(first: Clause, second: Clause) -> Clause:
    if second.opens("followed"):
        raise Unverifiable("It does not say what is followed.")
    if second.joint and second.joint.kind not in ("within", "same"):
        first.terms.append(second.joint)
    first.terms += second.terms
    return first
