import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.support.agents import teach_budget
from wengu import Agent
from wengu.cli.commands.cron import cron
from wengu.core import clock
from wengu.core.errors import UsageError
from wengu.schedules import heartbeat, store


@pytest.fixture(autouse=True)
def _in_a_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(*arguments):
    return CliRunner().invoke(cron, arguments, catch_exceptions=False)


def printed(*arguments):
    return json.loads(invoke(*arguments, "--json").stdout)


def test_a_job_is_added_paused_resumed_and_removed():
    job = printed("add", "every Monday 09:30", "Write the report", "--tz", "america/new_york")
    assert job["next_run"] == "2027-03-15T09:30:00-04:00"
    assert printed("list") == [job]

    assert printed("pause", job["id"])["next_run"] is None
    assert "paused" in invoke("list").stdout
    assert printed("resume", "write the report") == job
    invoke("remove", job["id"])
    assert printed("list") == []


def test_adding_shows_the_next_runs_and_whether_a_worker_is_missing():
    first = invoke("add", "每周一09:30", "写周报")
    with Agent() as agent:
        heartbeat.beat(agent.kit.home.database, "one")

    assert "周一 2027-03-15 09:30, 周一 2027-03-22 09:30, 周一 2027-03-29 09:30" in first.stdout
    assert "wengu worker" in first.stderr
    assert invoke("add", "hourly", "Tidy").stderr == ""


def test_a_reminder_runs_now_into_its_file_and_history(tmp_path):
    job = printed("add", "in 2 hours", "Stretch", "--remind", "--to", "out.md", "--missed", "skip")

    assert invoke("run", job["id"]).stdout == "Stretch\n"
    assert "Stretch" in (tmp_path / "out.md").read_text()
    shown = printed("show", job["id"])
    assert (shown["next_run"], shown["missed"]) == (job["next_run"], "skip")
    assert [run["delivery"] for run in shown["runs"]] == ["delivered"]


def test_a_skills_values_are_checked_when_it_is_added(tmp_path):
    teach_budget(tmp_path)
    with Agent() as agent:
        [skill] = agent.skills.list()
    with pytest.raises(UsageError, match="no parameter 'colour'"):
        invoke("add", "daily", "--skill", skill.name, "colour=red")
    job = printed("add", "daily", "--skill", skill.name, *(f"{name}=2" for name in skill.recipe.parameters))

    assert "2000" in invoke("run", job["id"]).stdout


def test_a_job_shows_its_permissions_but_not_its_webhooks_key():
    invoke("add", "hourly", "Test", "--allow-command", "pytest *", "--to", "http://127.0.0.1/hook/abcdefgh")
    shown = invoke("show", "Test").stdout

    assert "terminal pytest *" in shown
    assert "abcdefgh" not in shown + invoke("list", "--json").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["daily", "x", "--tz", "Mars/Base"], "no time zone"),
        (["daily", " "], "empty"),
        (["daily", "x" * 10_001], "10,000 characters"),
        (["daily", "--skill", "absent"], "absent"),
        (["daily", "x", "--to", "."], "is a folder"),
        (["daily", "x", "--to", "ftp://127.0.0.1/x"], "Cannot send"),
        (["daily", "x", "--to", "webhook"], "WENGU_WEBHOOK_URL"),
        (["daily", "x", "--allow-tool", ""], "patterns"),
    ],
)
def test_bad_arguments_add_nothing(arguments, cause):
    with pytest.raises(UsageError, match=cause):
        invoke("add", *arguments)
    assert printed("list") == []


def test_the_number_of_jobs_is_limited(monkeypatch):
    monkeypatch.setattr(store, "MOST_JOBS", 1)
    invoke("add", "daily", "One")

    with pytest.raises(UsageError, match="limit"):
        invoke("add", "daily", "Two")


def test_only_an_owners_active_jobs_come_due():
    for name in ("One", "Two"):
        invoke("add", "in 1 hour", name)
    invoke("pause", "Two")
    later = clock.now() + timedelta(hours=1)

    with Agent() as agent:
        assert agent.schedules.due(later - timedelta(seconds=1)) == []
        assert [job.name for job in agent.schedules.due(later)] == ["One"]
        assert store.ScheduleStore(agent.kit.home.database.for_owner("another")).due(later) == []
