import yaml

from tests.support.warehouse import small_catalog, store

LOANS = "id,day,branch,amount\n1,2024-01-01,L,5\n2,2024-01-02,L,6\n3,2024-01-03,X,7\n"


def check(folder, change=lambda catalog: None, loans=LOANS, branches="code,name\nL,Lyon\n"):
    catalog = small_catalog("checked")
    catalog["tables"]["branches"] = {"file": "branches.csv", "key": "code", "columns": {"code": "text", "name": "text"}}
    catalog["tables"]["loans"]["references"] = {"office": {"table": "branches", "by": "branch"}}
    catalog["facts"]["lending"]["dimensions"] = {"branch": "office.name"}
    change(catalog)
    for name, text in {"loans.csv": loans, "branches.csv": branches, "c.yaml": yaml.safe_dump(catalog)}.items():
        (folder / name).write_text(text)
    found = store().check(folder / "c.yaml", folder)
    assert "checked" not in store().catalogs()
    return {kind: {(f["code"], f["where"]): f["message"] for f in faults} for kind, faults in found.items()}


def test_rows_that_lead_nowhere_are_only_a_warning(tmp_path):
    found = check(tmp_path)
    assert not found["faults"] and "line 4" in found["warnings"]["orphan_rows", "facts.lending"]


def test_every_fault_is_found_at_once(tmp_path):
    def misspell(catalog):
        catalog["metrics"]["lent"]["value"] = "amout"

    faults = check(tmp_path, misspell, LOANS + "3,2024-01-04,X,1\n", "code,name\nL,Lyon\nL,Lille\n")["faults"]
    assert set(faults) == {
        ("unknown_column", "metrics.lent.value"),
        ("duplicate_key", "tables.loans"),
        ("duplicate_key", "tables.branches"),
        ("join_multiplies", "tables.loans.references.office"),
    }
    assert "would add 2 to the rows" in faults["join_multiplies", "tables.loans.references.office"]


def test_a_column_that_the_file_lacks_and_a_join_with_no_key(tmp_path):
    faults = check(tmp_path, lambda catalog: catalog["tables"]["branches"].pop("key"), branches="code\nL\n")["faults"]
    assert set(faults) == {
        ("unknown_column", "tables.branches"),
        ("join_multiplies", "tables.loans.references.office.by"),
    }


def test_a_name_that_is_refused_never_becomes_sql(tmp_path):
    faults = check(tmp_path, lambda catalog: catalog["tables"]["loans"]["columns"].update({"a`b": "text"}))["faults"]
    assert set(faults) == {("bad_catalog", "tables.loans.columns.a`b")}


def test_a_date_and_a_currency_are_read_as_people_type_them(tmp_path):
    assert not check(tmp_path, lambda catalog: catalog.update(as_of="31/12/2024", currency="eur"))["faults"]
    (message,) = check(tmp_path, lambda catalog: catalog.update(as_of="01/12/2024"))["faults"].values()
    assert "as_of: '01/12/2024' could be two days" in message
