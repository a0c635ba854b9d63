"""A draft: what one turn of a conversation says, before anything is assumed about what it leaves out."""

from dataclasses import dataclass, field
from typing import NoReturn

from iris_wot.questions.context import Context
from iris_wot.questions.dates import Span
from iris_wot.questions.items import Item, at
from iris_wot.questions.metrics import Mention
from iris_wot.questions.quantities import Bound
from iris_wot.questions.values import Pick
from iris_wot.warehouse.periods import Grain


@dataclass
class Ranking:
    sense: str
    """As in the word lists: top, fewest, worst..."""
    count: int | None = None
    metric: str | None = None


@dataclass
class Draft:
    metrics: list[Mention] = field(default_factory=list)
    dimensions: list[str] = field(default_factory=list)
    grain: Grain | None = None
    spans: list[Span] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    bounds: list[tuple[str | None, Bound]] = field(default_factory=list)
    ranking: Ranking | None = None
    signs: set[str] = field(default_factory=set)
    """The kinds of word that colour the question as a whole: `together`, `trend`, `versus`..."""
    words: set[str] = field(default_factory=set)
    """Those that named the metrics."""

    @property
    def during(self) -> bool:
        """It names a stretch of time, and not only a date."""
        return any(span.note not in ("asof", "end") for span in self.spans)


@dataclass
class Sheet:
    """The items of a question while they are moved into its draft. None may be left unused."""

    items: list[Item]
    draft: Draft
    context: Context
    used: set[int] = field(default_factory=set)
    subjects: dict[int, bool] = field(default_factory=dict)
    """The dimensions that the question is about ("which regions"), by place, and whether each is plural."""

    @property
    def stocks(self) -> list[bool]:
        return [self.context.catalog.is_stock(mention.name) for mention in self.draft.metrics]

    @property
    def is_stock(self) -> bool:
        """It names figures, and each is a stock."""
        return set(self.stocks) == {True}

    def at(self, place: int) -> Item:
        return at(self.items, place)

    def find(self, *kinds: str) -> list[tuple[int, Item]]:
        return [(place, item) for place, item in enumerate(self.items) if item.kind in kinds]

    def take(self, *kinds: str) -> list[Item]:
        found = self.find(*kinds)
        self.used.update(place for place, _ in found)
        return [item for _, item in found]

    def refuse(self, about: list[Item], en: str, fr: str) -> NoReturn:
        """`{said}` in either message stands for the words of the items."""
        said = self.context.quote(*about)
        self.context.refuse(en.format(said=said), fr.format(said=said))
