"""The templates of the house style, in ui/report."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from iris_wot.reports.document.blocks import Spot
from iris_wot.reports.words import FOLDER


@cache
def template(name: str) -> Template:
    loader = FileSystemLoader(FOLDER, encoding="utf-8")
    house = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    house.filters |= {"spot": _spot, "classes": _classes}
    return house.get_template(name)


def _spot(spot: Spot) -> Markup:
    return Markup("").join(Markup(' data-{}="{}"').format(*pair) for pair in spot.items())


def _classes(names: list[str | bool]) -> Markup:
    kept = " ".join(name for name in names if name and isinstance(name, str))
    return Markup(' class="{}"').format(kept) if kept else Markup()
