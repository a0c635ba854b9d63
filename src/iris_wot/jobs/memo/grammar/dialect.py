"""Whole sentences on a deal, and the names that the deal gives them. `MEMO` is the whole dialect."""

from collections.abc import Iterator, Sequence
from functools import cache

from iris_wot.credit.assessment import Case
from iris_wot.credit.deal import TERMS
from iris_wot.jobs.memo.claims import OF_POLICY, STRESSED, stressed
from iris_wot.jobs.memo.grammar.basics import REMARK, Claims
from iris_wot.jobs.memo.grammar.deal import DEAL
from iris_wot.language.grammar import LANGUAGES, Grammar, Match, Unfit
from iris_wot.language.lattice import Edge, Phrases
from iris_wot.language.tokens import Token, phrase, tokenize
from iris_wot.reports.claims.prose.world import Dialect

MEMO = Grammar(DEAL)
rule, words = MEMO.rule, MEMO.words

words(
    "downside",
    en="in the downside{| case}, under stress",
    fr="{dans le|en} scénario dégradé, en cas de choc",
)
words(
    "opener",
    en="overall, however, therefore, also, in short, on balance",
    fr="cependant, toutefois, au total, en outre",
)
words("speaker", en="we, i, the committee, members, management", fr="nous, je, le comité, la direction")
words(
    "says",
    en="{note|consider|believe|confirm|conclude|agree|think}{|s} that, "
    "{noted|considered|confirmed|concluded|agreed} that",
    fr="{note|estime|considère|confirme|constate} que, {notons|estimons|considérons|confirmons|constatons} que",
)
words("view", en="in {our|my} {view|opinion}", fr="à {notre|mon} avis, selon nous")
words(
    "because", en="because, since, given, despite, thanks to, so", fr="car, parce que, puisque, malgré, grâce à, donc"
)
words(
    "supposing",
    en="if, once, unless, when, after, would, could, downside, stress",
    fr="si, après, lorsque, dégradé, choc",
)
words(
    "topic",
    "",
    "kyc, conditions, ratios",
    en="ownership, owners, beneficial owners, remedies, summary, analysis, method, red flags, kyc red flags, headroom, "
    "rules, downside{| case}, credit memo, recommendation",
    fr="actionnariat, synthèse, analyse, méthode, marge{|s}, règles, scénario dégradé, note de crédit, recommandation",
)


@rule("statements", "<statement> | <statements> (; | , | [,] (<and> | while | whereas)) <statement>")
def side_by_side(m: Match, statement: Claims, statements: Claims = ()) -> Claims:
    """LTV is 60% and interest cover is 5.0×"""
    return (*statements, *statement)


@rule("case", "<statements>")
def as_proposed(m: Match, statements: Claims) -> Claims:
    """leverage is 3.504×"""
    return statements


@rule("case", "<downside> [,] <statements> | <last:statement> <downside>")
def in_the_downside(m: Match, statements: Claims = (), last: Claims = ()) -> Claims:
    """in the downside case, leverage is 4.38×"""
    if len({claim.aspect for claim in last} - {*OF_POLICY}) > 1:
        raise Unfit("Begin it with “In the downside case”, and keep the base case for another sentence.")
    claims = statements or last
    if any(claim.aspect not in (*STRESSED, *OF_POLICY, REMARK.aspect) for claim in claims):
        raise Unfit("The downside case has only ratios and amounts.")
    return tuple(claim if claim == REMARK else stressed(claim) for claim in claims)


@rule("sentence", "[- | •] [<opener> [,]] <case> [. | !]")
def a_sentence(m: Match, case: Claims) -> Claims:
    """However, leverage is breached."""
    return case


@rule("sentence", "(<speaker> <says> | <view> [,]) <case> [. | !]")
def someone_says_so(m: Match, case: Claims) -> Claims:
    """The committee notes that leverage passes."""
    return (*case, REMARK)


@rule("any_words", "<word> | <any_words> <word>")
def any_words(m: Match) -> int:
    """the sponsor is strong"""
    return m.start


@rule(
    "sentence",
    "[<opener> [,] | <speaker> <says> | <view> [,]] <case> ([,] <because> | ; | , (<and> | which)) <any_words>",
)
def with_a_remark(m: Match, case: Claims, any_words: int) -> Claims | None:
    """We recommend approval, because the sponsor is strong."""
    if m.end < len(m.tokens):
        return None
    grammar, rest = MEMO.compiled(m.language), m.tokens[any_words:]
    named = {at for edge in m.world.edges(rest) for at in range(edge.start, edge.end)}
    # Words that could be read as claims are read so or not at all, and a supposition may undo what came before it.
    foreign = any(t.text.isalpha() and t.text not in grammar.words and at not in named for at, t in enumerate(rest))
    supposes = any(edge.category == "supposing" for edge in grammar.lexicon.edges(rest))
    return (*case, REMARK) if foreign and not supposes else None


@rule("heading", "<topic> | <ratio> | <the_term> | <heading> (, | : | and | et) <heading>")
def a_heading(m: Match) -> bool:
    """Leverage and headroom"""
    return True


@rule("sentence", "<heading> [. | :]")
def a_heading_alone(m: Match) -> Claims:
    """Ownership and KYC"""
    return ()


@rule("sentence", "(credit memo | note de crédit) (: | for | pour) <who> [, acquisition (of | de) <target:who>]")
def a_title(m: Match, who: str, target: str = "") -> Claims | None:
    """Credit memo: Kite Holding"""
    deal = m.world.dialect.context.deal
    return () if who == deal.borrower and phrase(target) in ((), phrase(deal.target or "")) else None


def dialect_of(case: Case) -> Dialect:
    @cache
    def names() -> Phrases:
        found = Phrases()
        for name, category, value in _names(case):
            found.add(phrase(name), category, value)
            found.add(phrase(name), "proper")
        return found

    def edges(tokens: Sequence[Token]) -> Iterator[Edge]:
        return names().edges(tokens)

    return Dialect(MEMO, edges, case)


def passes_judgement(text: str) -> bool:
    """Whether it has a word for how a ratio, an owner or the deal stands."""
    tokens = tokenize(text)
    senses = (edge for language in LANGUAGES for edge in MEMO.compiled(language).lexicon.edges(tokens))
    return any(edge.category in ("standing", "counted", "verdict", "verified") for edge in senses)


def _names(case: Case) -> Iterator[tuple[str, str, str]]:
    deal, holdings = case.deal, case.deal.holdings()
    for each in case.policy.rules:
        above, below = (TERMS[term][0].removeprefix("annual ") for term in each.terms)
        names = (*each.names, f"{above}/{below}", f"{above} to {below}")
        yield from ((name, "rule", each.id) for name in names)
    parties = {deal.borrower, *(name for each in holdings for name in (each.holder, each.of))}
    if deal.target and phrase(deal.target) not in map(phrase, parties):
        parties.add(deal.target)
    yield from ((name, "party", name) for name in sorted(parties))
    yield from ((each.kyc, "kyc_status", each.kyc) for each in holdings if each.kyc)
