"""A reviewer covers a run whose rows all lie within their scope, in the run's own version of the data."""

import pytest
import yaml

from iris_wot.hive.users import User
from iris_wot.warehouse.enclosing import enclosing
from tests.support.papers import tie_out
from tests.support.tapes import book_catalog, revised
from tests.support.warehouse import metric, source, store

BRANCHES = [("Lyon", "East"), ("Nice", "South"), ("Metz", "East"), ("Brest", "West")]
#: One loan, a quarter earlier, puts Metz in a second region. One of Brest's has none.
STRAYS = ["2024-09-30,C90,North,Metz,7,0", "2024-12-31,C91,,Brest,7,0"]


def load(server, folder, name, *strays, with_deposits=False):
    rows = [
        f"2024-12-31,C{at}{n},{region},{branch},100,1" for at, (branch, region) in enumerate(BRANCHES) for n in range(9)
    ]
    (folder / "loans.csv").write_text("\n".join(["day,customer,region,branch,balance,bad", *rows, *STRAYS, *strays]))
    catalog = yaml.safe_load(yaml.safe_dump(book_catalog(name), sort_keys=False).replace("segment", "region"))
    if with_deposits:
        catalog["facts"]["deposits"] = catalog["facts"]["book"] | {"dimensions": {"branch": "branch"}}
        catalog["metrics"]["deposits"] = metric("deposits", value="bad", label="deposits")
    (folder / "catalog.yaml").write_text(yaml.safe_dump(catalog, sort_keys=False))
    body = {"catalog": str(folder / "catalog.yaml"), "directory": str(folder)}
    server.owner.post("/api/catalogs", json=body).raise_for_status()


def sees(api, run):
    found = api.of(run).status_code
    assert (run["id"] in api.listing("/review")) == (found == 200)
    return {200: True, 404: False}[found]


def test_only_a_scope_that_holds_every_row_of_a_branch_covers_it(server, tmp_path):
    scopes = (["east"], ["East", "North"], ["West"], ["South"])
    reviewers = [server.user("reviewer", region=regions) for regions in scopes]
    load(server, tmp_path, name := reviewers[0].name)
    for branches, expected in [
        (["Lyon"], [True, True, False, False]),
        (["Metz"], [False, True, False, False]),
        (["Lyon", "Nice"], [False] * 4),
        (["Brest"], [False] * 4),
    ]:
        run = server.user("analyst", branch=branches).ask("Loan balance", catalog=name)
        assert run["state"] == "parked" and [sees(each, run) for each in reviewers] == expected, branches
    for api in (server.user("analyst", branch=["Nowhere"]), server.user("analyst")):
        assert reviewers[0].of(api.ask("Loan balance", catalog=name)).status_code == 404

    load(server, tmp_path, name, with_deposits=True)
    assert not sees(reviewers[0], server.user("analyst", branch=["Lyon"]).ask("Deposits", catalog=name))


def test_a_branch_that_moves_takes_no_newer_figure_to_its_former_region(server, tmp_path):
    east, analyst = server.user("reviewer", region=["East"]), server.user("analyst", branch=["Lyon"])
    load(server, tmp_path, east.name)
    run, other = (analyst.ask("Loan balance", catalog=east.name) for _ in range(2))
    load(server, tmp_path, east.name, "2024-12-31,C92,North,Lyon,5000,0")

    run = revised(east, run, note="by region")
    assert (run["data"]["changes"], run["data"]["can_refresh"]) == (None, False)
    assert east.decide(run, "revise", refresh=True).status_code == 403
    assert east.post(f"/api/runs/{run['id']}/recheck").status_code == 403
    assert east.decide(run, "publish", note="As it stood.").json()["state"] == "published"
    assert not sees(east, other := revised(analyst, other, refresh=True))

    # Back in one region, it is covered again, but not where a run quotes the figures from between.
    load(server, tmp_path, east.name, "2024-12-31,C93,East,Lyon,1,0")
    assert sees(east, analyst.ask("Loan balance", catalog=east.name))
    assert not sees(east, tie_out(analyst, analyst.of(other, "export", format="docx").content, "paper.docx"))


@pytest.mark.parametrize(("given", "covered"), [("bretagne", True), ("Normandie", False)])
def test_the_demo_banks_branches_lie_in_their_regions(given, covered):
    within = enclosing(source("demo"), scope := {"branch": ["Rennes"]}, store().select)
    assert User(name="a", roles=(), scope={"region": [given]}).covers(scope, within) == covered
    assert not User(name="a", roles=(), scope={"region": [given], "product_type": ["Mortgage"]}).covers(scope, within)
