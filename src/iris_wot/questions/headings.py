"""The words that a file's own columns bring to a question.

| Category | Value | Example |
| --- | --- | --- |
| `flag` | Pick, the records for which a column says yes | `secured`, `real estate` |
| `date_verb` | A date column | `maturing`, `charged off` |
| `late` | The column of days past due | `in arrears`, `en retard` |
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from iris_wot.language.lattice import Edge, Phrases
from iris_wot.language.metrics import RATE, Signature, signature, spoken
from iris_wot.language.names import Fit, Pick
from iris_wot.language.tokens import Phrase, Token, expand, phrase
from iris_wot.language.vocabulary import Vocabulary
from iris_wot.warehouse.catalog import BLANK, Catalog, Dimension, Metric, RecordColumn
from iris_wot.warehouse.source import Coverage

_FLAGGING = frozenset({"flag", "flg", "indicator", "ind", "is", "has", "yn", "indicateur", "top", "de", "est"})
_DATING = frozenset({"date", "dt", "d", "de", "du", "of", "on", "at", "month", "mois"})
_COLLECTIVE = frozenset({"total", "book", "portfolio", "portefeuille", "lending", "deposits", "loans"})
_ES = "{|e|s|es}"
#: The grammar reads these itself, of the date of origination.
_MAKING = {
    "approv|approb": f"approved, approuvé{_ES}",
    "disburs|deblocage|decaissement": f"disbursed, paid out, {{décaissé|débloqué}}{_ES}",
    r"\bopen|ouverture": f"opened, ouvert{_ES}",
    r"\bsign": f"signed, signé{_ES}",
}
#: By a pattern over a date column's names, what is said of a record on that date.
_VERBS = {
    "matur|echeance|expir": "matur{e|es|ed|ing}, expir{e|es|ed|ing}, due, {fall|falls|falling|come|comes|coming} due, "
    f"{{arrivant|arrive|arrivent|arriveront|venant|vient|viennent|}} à échéance, échéant, échu{_ES}, expir{{ant|ent}}",
    "complet(ion|ed)": "completed",
    **_MAKING,
    "(charge|chg|write|written) ?off": f"{{charged|written}} off, passé{_ES} en perte",
    "default|defaut": f"defaulted, {{tombé|entré}}{_ES} en défaut",
    r"\bclos(ed|ure|ing)|cloture": f"closed, clôturé{_ES}",
}
_LATE = "in arrears, past due, overdue, late, delinquent, en retard{| de paiement}, en impayé{|s}"
_IN_DEFAULT = "default, defaulted, defaulter{|s}, défaut, défaillant{|s}"
_UNITS = {"month": "months?|mois|mths?", "year": "years?|yrs?|ans|annees|age", "day": "days?|jours?|dpd"}
_TERM = "term|duration|tenor|duree"
_AGE = "((borrower|customer|client|applicant|person) )?age(( de le| du)? (emprunteur|client))?"
_PRODUCT = "product|(loan|facility|credit) (type|product)|type de (pret|credit)"
_NAMING = ("metric", "thing", "name", "code", "dimension", "column", "date_column", "flag", "date_verb", "late")


class Headings:
    """It adds those senses to the vocabulary."""

    def __init__(self, catalog: Catalog, vocabulary: Vocabulary, coverage: Mapping[str, Coverage]) -> None:
        self._catalog, self._phrases, self._coverage = catalog, vocabulary.phrases, coverage
        self.of_a_file = any(each.value == name or each.flow or each.priced for name, each in catalog.metrics.items())
        """Its sums go by their columns' names, as an import's do."""
        self._metrics, self._verbatim = Phrases(), set[str]()
        entries: list[tuple[str, Metric | Dimension | RecordColumn]] = [*catalog.metrics.items()]
        entries += [*catalog.dimensions.items(), *catalog.columns.items()]
        for name, entry in entries:
            self._verbatim |= {text.casefold() for text in names_of(entry) if "_" in text}
            for words in map(phrase, names_of(entry) if isinstance(entry, Metric) else ()):
                # Its key is made from its heading, which so comes before any other metric's synonym.
                own = "".join(filter(str.isalnum, words)) == name.replace("_", "")
                self._metrics.add(words, "own" if own else "other", name)
        for name, dimension in catalog.dimensions.items():
            if dimension.flag:
                self._add_flag(name, dimension, vocabulary)
        self.late: list[str] = []
        """The columns of days past due."""
        for name, column in catalog.columns.items():
            if column.unit == "date":
                self._add_date(name, column)
            elif re.search(r"\b(dpd|days past due)\b", self._said(name)):
                self.late.append(name)
                self._add_unless_taken(_LATE, "late", name)

    def as_typed(self, text: str, tokens: Sequence[Token], edges: list[Edge]) -> list[Edge]:
        """A heading names its own column, whatever its words could be reworded into, and has no parts."""
        for edge in self._metrics.edges(tokens):
            same = [each for each in edges if each[:3] == (edge.start, edge.end, "metric")]
            if edge.category == "own" or not same:
                edges = [each for each in edges if each not in same]
                edges.append(Edge(edge.start, edge.end, "metric", frozenset({edge.value})))
        edges += [edge._replace(end=end) for edge in edges if (end := self._after_its_sign(edge, tokens))]
        whole = {
            e[:2] for e in edges if text[tokens[e.start].start : tokens[e.end - 1].end].casefold() in self._verbatim
        }

        def cuts(edge: Edge, at: int) -> bool:
            return edge.category in _NAMING and any(start < at < end for start, end in whole)

        # In `non-secured`, the first word is no value.
        denials = {(e.start - 1, e.start) for e in edges if e.category == "flag" and tokens[e.start - 1].text == "non"}
        edges = [edge for edge in edges if not (cuts(edge, edge.start) or cuts(edge, edge.end) or edge[:2] in denials)]
        return [edge for edge in edges if not self._is_misleading(edge, tokens, edges)]

    def _after_its_sign(self, edge: Edge, tokens: Sequence[Token]) -> int | None:
        """A heading may end in its unit: `Note rate (%)`, `Commitment ($)`."""
        after = "".join(token.text for token in tokens[edge.end : edge.end + 3])
        if edge.category not in ("metric", "column") or not (sign := re.match(r"\([%$€£]\)|%(?!of|de|du)", after)):
            return None
        catalog = self._catalog
        units = (
            {catalog.metrics[n].unit for n in edge.value}
            if edge.category == "metric"
            else {catalog.column(edge.value).unit}
        )
        return (
            edge.end + len(sign[0]) if self.of_a_file and units == {"percent" if "%" in sign[0] else "money"} else None
        )

    def _is_misleading(self, edge: Edge, tokens: Sequence[Token], edges: list[Edge]) -> bool:
        word = tokens[edge.start].text if edge.end == edge.start + 1 else ""
        if edge.category == "flag":  # `defaults` are counted
            return word.endswith("s") and any(each[:3] == (*edge[:2], "thing") for each in edges)
        # `Taux des prêts` is a rewording of `loan rate`.
        said = signature(tuple(token.text for token in tokens[edge.start : edge.end]))
        if said == Signature(("loan",)).marked(RATE) and tokens[edge.start].text in ("rate", "ratio", "taux"):
            word, edge = "rate", edge._replace(end=edge.start + 1)
        if edge.category not in ("metric", "column") or word not in ("rate", "rates", "taux", "ratio", "ratios"):
            return False
        if word.startswith("ratio"):
            return edge.category == "metric" and not self._metrics.senses.get((word.removesuffix("s"),))
        # The `stage 2 rate` is a share, where the `mortgage rate` is the interest rate of a product.
        linked = any(token.text in ("de", "du", "des", "of") for token in tokens[edge.end : edge.end + 1])
        reach = 6 if linked else 1 if word == "taux" else 0
        told = (
            each
            for each in edges
            if each.end == edge.start or (0 <= each.start - edge.end < reach and each.category != "code")
        )
        return any(
            each.category in ("flag", "late")
            or (each.category == "column" and each.value in self.late and each.end == edge.start)
            or (each.category in ("name", "code") and not self.is_product(each.value.dimension))
            for each in told
        )

    def is_listed(self, tokens: Sequence[Token]) -> bool:
        """Whether a metric has these very words."""
        return tuple(token.text for token in tokens) in self._metrics.senses

    def is_product(self, dimension: str) -> bool:
        return bool(re.fullmatch(_PRODUCT, " ".join(phrase(self._catalog.dimensions[dimension].label.en))))

    def is_one_cell(self, metric: str, tokens: Sequence[Token]) -> bool:
        """Whether a sum is named here by its own column, and not by a word for many records together: `lending`."""
        own = self._catalog.metrics[metric]
        headed = {at for e in self._metrics.edges(tokens) if e.category == "own" for at in range(e.start, e.end)}
        plain = tokens if len(headed) < 2 else [token for at, token in enumerate(tokens) if at not in headed]
        return self.of_a_file and not own.where and all(token.text not in _COLLECTIVE for token in plain)

    def unit_of(self, column: str) -> tuple[str, bool] | None:
        """Whether it counts days, months or years, and whether its name says so."""
        said = self._said(column)
        if named := [unit for unit, pattern in _UNITS.items() if re.search(rf"\b({pattern})\b", said)]:
            return (named[0], True) if len(named) == 1 else None
        # No loan runs for more than 50 years or 600 months, and few books are all of loans of a few weeks.
        longest = max((edge for each in self._coverage.values() for edge in each.edges.get(column, ())), default=0)
        return ("month", False) if column in self.terms and 45 <= longest <= 600 else None

    @property
    def terms(self) -> list[str]:
        """The columns that say how long a loan runs."""
        return self._called(_TERM)

    @property
    def ages(self) -> list[str]:
        return self._called(_AGE)

    def _called(self, pattern: str) -> list[str]:
        names = (
            (name, " ".join(phrase(text))) for name, each in self._catalog.columns.items() for text in names_of(each)
        )
        return list(dict.fromkeys(name for name, text in names if re.fullmatch(pattern, text)))

    def _said(self, column: str) -> str:
        names = (column, *names_of(self._catalog.column(column)))
        return " , ".join(" ".join(phrase(text)) for text in names)

    def _add_unless_taken(self, texts: str, category: str, value: object) -> None:
        for words in _phrases(texts):
            if all(kind not in ("name", "flag") for kind, _ in self._phrases.senses.get(words, ())):
                self._phrases.add(words, category, value)

    def _add_flag(self, name: str, dimension: Dimension, vocabulary: Vocabulary) -> None:
        values = [value for value in vocabulary.values.get(name, ()) if value.name != BLANK]
        yes, no = (Pick(name, tuple(v for v in values if (v.name in dimension.flag) == so)) for so in (True, False))
        for texts, pick in (("yes, true, oui, vrai", yes), ("no, false, non, faux", no)):
            for words in _phrases(texts) if pick.values else ():
                self._phrases.add(words, "code", pick._replace(fit=Fit.EXACT))
        for words in _spellings(dimension) if yes.values else ():
            self._phrases.add(words, "flag", yes)
            if short := _trimmed(words, _FLAGGING):
                # A French adjective agrees with its noun.
                for ending in ("", "s", "e", "es") if short[-1].endswith(("e", "i", "u", "l", "t")) else ("", "s"):
                    self._phrases.add((*short[:-1], short[-1] + ending), "flag", yes)
        if yes.values and dimension.default:
            self._add_unless_taken(_IN_DEFAULT, "flag", yes)

    def _add_date(self, name: str, column: RecordColumn) -> None:
        for words in _spellings(column):
            if (short := _trimmed(words, _DATING)) not in self._phrases.senses:
                self._phrases.add(short, "date_column", name)
        first = any(fact.originated == name for fact in self._catalog.facts.values())
        for pattern, texts in _VERBS.items():
            if re.search(pattern, self._said(name)) and not (first and pattern in _MAKING):
                for words in _phrases(texts):
                    self._phrases.add(words, "date_verb", name)


def names_of(entry: Metric | Dimension | RecordColumn) -> tuple[str, ...]:
    return *spoken(entry.label), *entry.synonyms


def _spellings(entry: Dimension | RecordColumn) -> list[Phrase]:
    """`RealEstate` is also two words."""
    return [phrase(each) for text in names_of(entry) for each in (text, re.sub("(?<=[a-z])(?=[A-Z])", " ", text))]


def _phrases(texts: str) -> Iterator[Phrase]:
    return (phrase(text) for entry in texts.split(",") for text in expand(entry))


def _trimmed(words: Phrase, spare: frozenset[str]) -> Phrase:
    kept = [at for at, word in enumerate(words) if word not in spare]
    return words[kept[0] : kept[-1] + 1] if kept else ()
