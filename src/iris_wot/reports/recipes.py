"""What a figure is: its place in the data, its recipe and its value."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record

FigureUnit = Literal["money", "count", "percent", "points", "number", "times", "rank"]


class Cell(Record):
    """A place in `data_summary`: a group (every dimension), a subtotal (one of two) or the total (none)."""

    keys: dict[str, str] = Field(default_factory=dict)
    prior: bool = False


class Recipe(Record):
    """What a figure is, apart from its value.

    | kind | value |
    | --- | --- |
    | value | the metric at `of` |
    | share | `of` / `against`, which defaults to the total |
    | top_share | the `count` largest groups along `dimension`, over the total |
    | rank | the place of `of` among groups of the same dimensions; 1 is the largest, and ties share a place |
    | difference | `of` - `against`; in points for a rate |
    | growth | (`of` - `against`) / `against` |
    | multiple | `of` / `against` |
    | count | how many values of `dimension` have the metric available |
    """

    kind: Literal["value", "share", "top_share", "rank", "difference", "growth", "multiple", "count"]
    metric: str
    of: Cell = Cell()
    against: Cell | None = None
    dimension: str | None = None
    count: int | None = None
    part: int = Field(default=0, ge=0)
    """In a document of several parts, the one that it is of."""
    aspect: str | None = None
    """Set on a figure that its job defines, such as a `contribution` or a `limit`."""


class Figure(Recipe):
    """A number computed by code. Prose cites it after the number: `412.5 M€ [F12]`."""

    id: str = Field(pattern=r"^F[1-9][0-9]*$")
    value: Decimal
    """Signed, in base units. `percent` and `points` are fractions."""
    unit: FigureUnit
    period: str
    label: str
    formula: str
    rows: tuple[int, ...] = ()
    """Its sources among the slice's groups, by place. Empty for all of them."""

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{name: getattr(self, name) for name in Recipe.model_fields})
