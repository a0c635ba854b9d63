"""Which columns are found to name people, and whom a shared import's small cells count."""

import asyncio

import pytest
import yaml

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Invalid
from iris_wot.questions import read_question
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.terms import Aggregate, Count, Records
from iris_wot.wot.agent.desk import Stop
from tests.support.importing import bring, told
from tests.support.tape import analysis
from tests.support.tapes import NAME, book_catalog, book_rows, tape
from tests.support.warehouse import answer, load_files, store


@pytest.mark.parametrize("importer", ["ana", OWNER_NAME])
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
    if importer != OWNER_NAME:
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
    bring(content, "role.Who=dimension", "role.Stnum=identifier", "kind=flow", name="payments", importer=OWNER_NAME)
    assert list(store().source("payments").catalog.dimensions) == ["stlabel"]


def test_an_upload_with_no_identifier_hides_what_reads_as_names():
    bring(tape(",,Who,Branch,Status,As of,Balance"), name="bare")
    store().share("bare", "ana")
    assert list(store().source("bare").catalog.dimensions) == ["branch", "status"]


@pytest.mark.parametrize("name", ["berka", "fdic", "ibrd"])
def test_the_shipped_catalogs_name_nobody(name):
    assert store(name).describe(name, OWNER_NAME)["hidden"] == []


@pytest.mark.parametrize(("personal", "shown"), [(None, ["segment"]), (False, ["segment", "who"])])
def test_a_catalog_has_the_last_word_on_what_is_personal(tmp_path, personal, shown):
    catalog = book_catalog("told")
    catalog["facts"]["book"]["dimensions"]["who"] = "customer"
    catalog["dimensions"]["who"] = {"label": "who", "personal": personal}
    catalog["dimensions"]["branch"]["personal"] = True
    load_files(tmp_path, catalog, loans=book_rows())
    assert list(store().source("told").catalog.dimensions) == shown


def word(n):
    return f"{'BDFGKLMPRT'[n % 10]}{'aeiou'[n // 10 % 5]}{'lmnrs'[n // 50 % 5]}ox"


def person(n):
    return f"{NAME} {word(n)}"


def loans(rows, columns, ids=""):
    """`columns` gives each row's value from its number."""
    given = {f"{kind} ID": lambda n, kind=kind: f"{kind[0]}{n:04}" for kind in ids.split()} | columns
    given |= {"Branch": lambda n: ["Lyon", "Nice", "Brest"][n % 3], "Balance": lambda n: f"{100 + n}.50"}
    return "\n".join([",".join(given), *(",".join(value(n) for value in given.values()) for n in range(rows))])


def seen(content, importer, **terms):
    if "seen" in store().listed(OWNER_NAME):
        store().remove("seen")
    result = bring(content, name="seen", importer=importer)
    if importer != OWNER_NAME or terms:
        store().share("seen", importer, **terms)
    return result, store().source("seen", reader="bob")


@pytest.mark.parametrize("importer", ["ana", OWNER_NAME])
@pytest.mark.parametrize(
    ("rows", "ids", "columns"),
    [
        (12, "", {"Intitulé du compte": person, "Entreprise": word, "Client name / branch": person, "X": person}),
        (6, "", {"X": person}),
        (90, "", {"X": lambda n: person(n % 30).lower()}),
        (150, "Loan", {"Company name": lambda n: word(n % 18), "X": lambda n: person(n % 12)}),
        (150, "Loan Customer", {"X": lambda n: f"{word(n % 4)} S.A.R.L.", "Adviser": lambda n: person(n % 5)}),
        (60, "Loan", {"Counterparty": lambda n: word(n % 3)}),
    ],
)
def test_names_are_found_by_heading_or_by_their_looks(importer, rows, ids, columns):
    assert list(seen(loans(rows, columns, ids), importer)[1].catalog.dimensions) == ["branch"]


@pytest.mark.parametrize("importer", ["ana", OWNER_NAME])
@pytest.mark.parametrize("ids", ["Loan", "Loan Customer"])
def test_the_values_overrule_a_heading_and_the_looks_of_a_name(importer, ids):
    columns = {
        "Counterparty": lambda n: ["Corporate", "Retail", "Sovereign"][n // 3 % 3],
        "Owner": lambda n: ["Retail desk", "Corporate desk"][n % 2],
        "Dealer": lambda n: f"Garage {word(n % 23)}",
        "Scheme": lambda n: f"Plan {2000 + n % 22}",
    }
    source = seen(loans(600, columns, ids), importer)[1]
    assert list(source.catalog.dimensions) == ["counterparty", "owner", "dealer", "scheme", "branch"]
    result, _ = answer_of("Balance by counterparty", source)
    assert len([row for row in result.rows if row["balance"]]) == 3


def answer_of(question, source):
    async def select(statement):
        return store().select(statement)

    return asyncio.run(fetch(read_question(question, source), source, select))


def test_a_shared_upload_hides_a_column_of_small_groups_whatever_it_is_called():
    content = loans(25, {"City": word}, "Loan Customer")
    assert "city" in seen(content, OWNER_NAME)[1].catalog.dimensions
    assert "city" not in seen(content, "ana")[1].catalog.dimensions
    store().share("seen", "ana", min_cell=1)
    assert len(store().source("seen").values["city"]) == 25
    assert list(seen(loans(6, {"X": word}), "ana")[1].catalog.dimensions) == ["branch"]


def test_a_shared_upload_never_offers_a_value_whose_group_is_too_small():
    _, source = seen(loans(60, {"Shop": lambda n: word(n % 4) if n else person(n)}), "ana")
    assert len(source.values["shop"]) == 4
    told = [source, *answer_of("Balance by shop", source)]
    assert NAME not in "".join(each.model_dump_json() for each in told) + str(
        read_question("Balance for Zorbla", source)
    )
    assert NAME in store().source("seen", reader="ana").model_dump_json()


@pytest.mark.parametrize("importer", ["ana", OWNER_NAME])
def test_a_guess_can_be_overruled_and_a_certainty_cannot(importer):
    content = loans(90, {"Offer": lambda n: f"Prêt {word(n % 10)}"}, "Loan")
    result, source = seen(content, importer)
    assert "offer" not in source.values and ("--show COLUMN" in told(result)) == (importer == OWNER_NAME)
    store().share("seen", importer, show=["Offer"])
    bring(content.replace(".50", ".75"), name="seen", importer=importer)
    assert "offer" in store().source("seen", reader=importer).values
    assert store().describe("seen", importer)["min_cell"] == (1 if importer == OWNER_NAME else 5)
    result, _ = answer_of("Balance by offer", store().source("seen", reader="bob"))
    assert len([row for row in result.rows if row["balance"]]) == 10
    with pytest.raises(Invalid, match="cannot be shown: borrower"):
        seen(tape(), importer, show=["Borrower Name"])


@pytest.mark.parametrize("importer", ["ana", OWNER_NAME])
def test_loading_an_edited_draft_keeps_what_was_hidden(tmp_path, importer):
    seen(tape(), importer, hide=["Status"])
    draft = yaml.safe_load(store().describe("seen", importer)["text"]) | {"min_cell": 3}
    for part in (draft, *draft["facts"].values()):
        part["dimensions"]["health"] = part["dimensions"].pop("status")
    (tmp_path / "data.csv").write_text(tape())
    (tmp_path / "draft.yaml").write_text(yaml.safe_dump(draft))
    assert "stay hidden" in store().load(tmp_path / "draft.yaml", tmp_path, replace=True)["warnings"][-1]
    catalog = store().source("seen", reader="bob").catalog
    assert (list(catalog.dimensions), catalog.min_cell) == (["branch"], 3)


def test_an_analysis_of_a_shared_upload_counts_its_customers_and_reaches_no_name():
    (fact,) = seen(tape(",,Who,Branch,Status,As of,Balance"), "ana")[1].catalog.facts
    median = analysis("seen", Aggregate(op="percentile", percent=50, of="balance"), "branch")
    shown = {row["branch"] for row in answer(median, reader="bob")[0].rows}
    assert shown and "Metz" not in shown
    for asked in (
        analysis("seen", Count(fact=fact, distinct="who")),
        analysis("seen", Aggregate(op="mean", of="who")),
        analysis("seen", "balance", "each", groupings={"each": Records(fact=fact)}),
    ):
        with pytest.raises(Stop, match=r"named 'who'|right to records"):
            answer(asked, reader="bob")
