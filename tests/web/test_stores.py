"""Memory, skills, feedback, the journal and schedules over HTTP."""

from tests.support.agents import calculate
from tests.support.api import ok, refusal
from tests.support.service import served


def test_an_entry_is_added_changed_forgotten_and_brought_back(tmp_path):
    with served(tmp_path, worker=False) as site:
        api = site.client()
        added = ok(api.post("/v1/memory", json={"text": "我住在杭州"}))
        entry = ok(api.patch(f"/v1/memory/{added['id']}", json={"text": "我住在成都", "importance": 0.9}))
        path = f"/v1/memory/{entry['id']}"

        assert (entry["text"], ok(api.get(path))["importance"]) == ("我住在成都", 0.9)
        assert ok(api.get("/v1/memory/search?q=成都")) == [entry]
        ok(api.delete(path))
        assert (ok(api.get("/v1/memory")), refusal(api.get(path))) == ([], (404, "not_found"))

        [change] = ok(api.get("/v1/journal?limit=1"))
        assert "成都" in ok(api.get(f"/v1/journal/{change['id']}"))["diff"]
        ok(api.post("/v1/journal/undo", json={"change": change["id"]}))
        assert ok(api.get("/v1/memory")) == [entry]


def test_praise_saves_a_skill_that_then_runs_with_no_model(tmp_path):
    with served(tmp_path, ["I can't tell.", calculate("5 * 500 * 20"), "The budget is 50,000."]) as site:
        api, correction = site.client(), "No, our day rate is 500. Use the calculator: 5 * 500 * 20"
        for text in ("Project budget for 5 people for 20 days?", correction):
            ok(api.post("/v1/runs", json={"text": text, "session": "budget", "wait": True}))
        lines = ok(api.post("/v1/feedback", json={"rating": "good", "session": "budget"}))["lines"]
        [skill] = ok(api.get("/v1/skills"))
        path = f"/v1/skills/{skill['name']}"
        run = ok(api.post(f"{path}/run", json={"values": {"people": 2, "days": 3}, "wait": True}))

        assert skill["name"] in lines[0]
        assert (run["skills"], run["output"]) == ([skill["name"]], "The budget is 3000.")
        assert skill["description"] in ok(api.get(path))["text"]
        assert len(ok(api.get(f"{path}/history"))) == 1
        assert ok(api.get("/v1/learning/report?days=1"))["daily_changes"]
        assert refusal(api.post("/v1/feedback", json={"rating": "bad", "session": "other"}))[0] == 404


def test_a_job_is_added_paused_resumed_and_removed(tmp_path):
    with served(tmp_path, worker=False) as site:
        api, form = site.client(), {"schedule": "daily 09:30", "text": "Plan", "timezone": "Asia/Shanghai"}
        job = ok(api.post("/v1/schedules", json=form | {"to": "plan.md"}))
        path = f"/v1/schedules/{job['id']}"

        assert job["next_run"].endswith("T09:30:00+08:00")
        assert [ok(api.post(f"{path}/{verb}"))["status"] for verb in ("pause", "resume")] == [
            "paused",
            "active",
        ]
        assert ok(api.get(path))["runs"] == []
        ok(api.delete(path))
        assert refusal(api.post("/v1/schedules", json=form | {"to": "../plan.md"})) == (
            403,
            "outside_workspace",
        )
        assert refusal(api.post("/v1/schedules", json=form | {"schedule": "whenever"})) == (
            400,
            "bad_request",
        )
        assert "too long" in api.post("/v1/schedules", json=form | {"to": "x" * 300}).text
        assert "Plan" not in [each["text"] for each in ok(api.get("/v1/schedules"))]
