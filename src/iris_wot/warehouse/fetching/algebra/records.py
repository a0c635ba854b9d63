"""A list: each record is a group of its own."""

from iris_wot.warehouse.catalog import Dimension
from iris_wot.warehouse.fetching.algebra.setting import Axis, Setting, or_blank
from iris_wot.warehouse.layout import RECORD
from iris_wot.warehouse.terms import Records


class Listing(Axis):
    listing = True

    def __init__(self, records: Records, setting: Setting) -> None:
        if records.fact not in setting.catalog.facts:
            setting.unknown("fact", records.fact, setting.catalog.facts)
        setting.needs_records("A list of records", "Une liste d'enregistrements")
        key = setting.catalog.facts[records.fact].record or setting.lacks(
            "its records' keys", "de clé d'enregistrement"
        )
        setting.protected = False
        self.dimension = Dimension(label=key.label, plural=key.plural, personal=True)
        self.sql = {records.fact: or_blank(f"toString({RECORD})")}

    def position(self, code: str) -> None:
        return None
