"""`/check` gives each number its status, and fetches what the run did not."""


def numbers(api, run, text):
    answer = api.post(f"/api/runs/{run['id']}/check", json={"text": text})
    assert answer.status_code == 200, answer.text
    return [(each["text"], each["status"], each["value"]) for each in answer.json()["numbers"]]


def test_numbers_are_proved_tied_or_differ(server):
    run = server.owner.ask("Outstanding balance by branch in Q3 2026")
    text = "Lyon had €113.9m. Deposits were a healthy €796.2m in Q3 2026.\nDeposits were €773.7m.\nWe have 410 staff."
    assert numbers(server.owner, run, text) == [
        ("€113.9m", "proved", "113891815"),
        ("€796.2m", "tied", "796169761"),
        ("€773.7m", "differs", "796169761"),
        ("410", "untied", None),
    ]
    shown = server.cli("check", run["id"], "Deposits were €773.7m.").stdout
    assert "differs: €773.7m" in shown and "last period's" in shown


def test_nothing_is_fetched_beyond_the_runs_scope(server):
    local = server.user("analyst", branch=["Lyon"])
    run = local.ask("Deposits in Q3 2026")
    text = "The loan book in Lyon was €113.9m.\nThe loan book in Paris was €121.7m."
    for api in (local, server.user("reviewer")):
        (_, lyon, _), paris = numbers(api, run, text)
        assert lyon in ("proved", "tied") and paris == ("€121.7m", "untied", None)
