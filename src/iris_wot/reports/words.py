"""The document's own words, which no author changes. They are kept beside its template."""

from functools import cache

from iris_wot.assets import ASSETS
from iris_wot.documents import read_yaml
from iris_wot.warehouse.catalog import Language

FOLDER = ASSETS / "ui" / "report"


@cache
def words(language: Language) -> dict[str, str]:
    return {key: texts[language] for key, texts in read_yaml(FOLDER / "words.yaml").items()}
