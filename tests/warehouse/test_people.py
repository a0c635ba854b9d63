"""Which columns are found to name people, and whom a shared import's small cells count."""

import pytest

from iris_wot.warehouse.registry import OWNER
from tests.support.importing import bring
from tests.support.tapes import NAME, book_catalog, book_rows, tape
from tests.support.warehouse import load_files, store


@pytest.mark.parametrize("importer", ["ana", OWNER])
@pytest.mark.parametrize("days", [["2024-12-31"], ["2024-11-30", "2024-12-31"]], ids=["one_date", "two_dates"])
@pytest.mark.parametrize(
    ("loan", "customer", "name"),
    [
        ("Loan ID", "Customer ID", "Borrower Name"),
        ("N° de prêt", "N° client", "Nom de l'emprunteur"),
        ("", "", "Obligor"),
        ("Loan ID", "", "Name"),
        ("Loan ID", "Customer ID", "Guarantor"),
        ("Loan ID", "Customer ID", "Label 2"),
        ("", "Customer ID", "Segment"),
        ("Loan ID", "CIF", "Who"),
        ("Loan ID", "Ref", "Who"),
        ("Loan ID", "", "Who"),
    ],
)
def test_names_are_hidden_and_groups_are_not(importer, days, loan, customer, name):
    content = tape(f"{loan},{customer},{name},Branch,Status,As of,Balance", days)
    bring(content, f"role.{name}=dimension", name=(catalog := f"people-{importer}"), importer=importer)
    if importer != OWNER:
        store().share(catalog, importer)
    source = store().source(catalog, reader="bob")
    store().remove(catalog)
    assert list(source.catalog.dimensions) == ["branch", "status"]
    assert NAME not in source.model_dump_json()


@pytest.mark.parametrize("code", ["Ref", "Tp ref"])
def test_the_name_beside_a_code_is_a_customers_only_if_it_reads_as_one(code):
    letters = [first + second for first in "BCDEFG" for second in "aeiou"]
    rows = [
        f"2024-01-{day + 1:02},K{n},{NAME} {letters[n]},S{m},{letters[m]}land,5"
        for n in range(30)
        for day in range(20)
        for m in [(n + day) % 25]
    ]
    content = "\n".join([f"Date,{code},Who,Stnum,Stlabel,Amount", *rows])
    bring(content, "role.Who=dimension", "role.Stnum=identifier", "kind=flow", name="payments", importer=OWNER)
    assert list(store().source("payments").catalog.dimensions) == ["stlabel"]


def test_an_upload_with_no_identifier_hides_what_reads_as_names():
    bring(tape(",,Who,Branch,Status,As of,Balance"), name="bare")
    store().share("bare", "ana")
    assert list(store().source("bare").catalog.dimensions) == ["branch", "status"]


@pytest.mark.parametrize("name", ["berka", "fdic", "ibrd"])
def test_the_shipped_catalogs_name_nobody(name):
    assert store(name).describe(name, OWNER)["hidden"] == []


@pytest.mark.parametrize(("personal", "shown"), [(None, ["segment"]), (False, ["segment", "who"])])
def test_a_catalog_has_the_last_word_on_what_is_personal(tmp_path, personal, shown):
    catalog = book_catalog("told")
    catalog["facts"]["book"]["dimensions"]["who"] = "customer"
    catalog["dimensions"]["who"] = {"label": "who", "personal": personal}
    catalog["dimensions"]["branch"]["personal"] = True
    load_files(tmp_path, catalog, loans=book_rows())
    assert list(store().source("told").catalog.dimensions) == shown
