import sys
from datetime import timedelta

import pytest

from tests.support.agents import scripted_agent, terminal, write_file
from tests.support.recipes import write_recipe
from tests.support.sandboxes import require_sandbox
from tests.support.skill_files import put, skill_text
from tests.support.web_server import Site
from wengu import ToolCall
from wengu.core.errors import ModelError
from wengu.core.events import Reported, ToolStarted, TurnEnded, TurnStarted
from wengu.home.sections.permissions import Rule
from wengu.schedules.job import Delivery, Permissions
from wengu.service.jobs.delivery import RETRY_PAUSES
from wengu.service.jobs.reports import take_news
from wengu.service.jobs.runner import JobRunner
from wengu.service.jobs.working import StoppedError
from wengu.sessions.conversation import Conversation

DIGEST = "1. Rates fell\n2. A comet is coming\n3. The office moves"


class Killed(BaseException):
    pass


@pytest.fixture
def site():
    with Site() as site:
        yield site


def hook(site, office, script=(), status=200):
    office.restart(script, web={"allow": [site.host]})
    return Delivery("webhook", site.serve("/hook", {"ok": True}, status))


def posted(site):
    return [request.json["text"] for request in site.requests]


def die_at(monkeypatch, office, kind):
    """Run the next occurrence as far as the first event of this kind, which is the last to be stored."""
    emit = Conversation.emit
    is_dead = []

    def fatal(log, event):
        if not is_dead:
            emit(log, event)
        if is_dead or isinstance(event, kind):
            is_dead.append(True)
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(Conversation, "emit", fatal)
        with pytest.raises(Killed):
            office.tick(hours=1)


def test_a_job_whose_model_always_answers_401_pauses_and_sends_one_notice(office, site):
    """Field report 20."""
    delivery = hook(site, office, lambda _: ModelError("HTTP 401: bad key", "auth"))
    job = office.add("prompt", text="Write a digest", delivery=delivery)

    for _ in range(24):
        office.tick(hours=1)

    [notice] = posted(site)
    assert "HTTP 401" in notice
    assert f"paused. `wengu cron resume {job.id}`" in notice
    assert (len(office.model.requests), office.runner.jobs.get(job.id).status) == (3, "paused")


def test_a_success_clears_the_count_of_failures(office):
    failure = ModelError("down", "server")
    office.restart([failure, failure, "Fine.", failure, failure])
    job = office.add("prompt", text="Write a digest")
    for _ in range(5):
        office.tick(hours=1)

    assert office.runner.jobs.get(job.id).status == "active"


def test_a_reminder_comes_once_with_no_model_call_and_makes_no_job(office):
    """Field report 43."""
    call = ToolCall("schedule", {"action": "remind", "when": "一分钟后", "text": "喝水"})
    with scripted_agent(office.workspace, [call, "好的。"], auto_approve=True) as agent:
        session = agent.run("一分钟后提醒我喝水").session
        for _ in range(10):
            office.tick(minutes=1)

        [news] = take_news(agent.kit, lambda: session, "zh")
        assert news.startswith("提醒")
        assert news.endswith("喝水")
        assert take_news(agent.kit, lambda: session, "zh") == []
        events = agent.sessions.open(session).events
        assert [type(each) for each in events if isinstance(each, TurnStarted | Reported)] == [
            TurnStarted,
            Reported,
        ]
    assert office.model.requests == []
    assert [job.status for job in office.runner.jobs.list()] == ["done"]


@pytest.mark.parametrize("made_in", ["chat", ""])
def test_the_user_can_ask_about_a_digest(office, made_in):
    """Field report 44, in the job's conversation and in whichever one the chat has open."""
    office.restart([DIGEST])
    office.add("prompt", text="Write a digest", conversation=made_in)
    with scripted_agent(office.workspace, ["Hello.", "It is bright."]) as agent:
        agent.run("Hi there", session="chat")
        office.tick(hours=1)
        assert agent.sessions.latest() == "chat"
        if not made_in:
            take_news(agent.kit, lambda: "chat", "en")

        agent.run("tell me more about the second", session="chat")

    messages = agent.model.requests[-1].messages
    assert [message.role for message in messages] == ["user", "assistant"] * 2 + ["user"]
    assert DIGEST in messages[3].text


def test_a_conversation_that_opens_with_a_result_can_be_continued_and_exported(office):
    job = office.add("reminder", text="Stretch")
    office.tick(hours=1)

    with scripted_agent(office.workspace, ["Your legs."]) as agent:
        session = agent.run("Stretch what?", session=f"job-{job.id}").session

        assert [message.role for message in agent.model.requests[0].messages] == ["user", "assistant", "user"]
        assert list(agent.sessions.export(session))


def test_a_result_waits_for_a_running_turn_to_end(office):
    office.add("reminder", text="Stretch", conversation="chat")
    chat = Conversation(office.home.database, "local", "chat")
    with chat.exclusive():
        office.tick(hours=1)
    with chat.exclusive():
        assert chat.events == []

    office.tick(seconds=10)

    with chat.exclusive():
        assert [type(event) for event in chat.events] == [Reported]


def test_the_chat_shows_only_the_latest_of_many_results(office):
    office.add("reminder", text="Stretch")
    for _ in range(5):
        office.tick(hours=1)

    with scripted_agent(office.workspace) as agent:
        earlier, *latest = take_news(agent.kit, lambda: "chat", "en")

    assert earlier.startswith("2 earlier")
    assert latest == [f"Reminder (2027-01-08 0{hour}:00): Stretch" for hour in (3, 4, 5)]


TEST_REPORT = """\
wordings: ["Run the pytest suite, make a table of the results and post it to the group's webhook"]
steps:
  - id: table
    tool: terminal
    arguments:
      command: >-
        PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHON -m pytest -rA --tb=no -p no:cacheprovider |
        awk 'BEGIN {print "| Test | Result |"; print "|---|---|"}
        /^(PASSED|FAILED) / {print "| " $2 " | " $1 " |"}'
  - {id: sent, tool: notify, arguments: {message: '{{table}}'}}
reply: '{{table}}'
"""


def test_a_scheduled_skill_runs_pytest_and_posts_a_table_with_no_model(office, site, monkeypatch):
    require_sandbox()
    put(office.workspace, {"test_sums.py": "def test_right(): assert 1\ndef test_wrong(): assert 0\n"})
    recipe = TEST_REPORT.replace("PYTHON", sys.executable)
    write_recipe("test-report", recipe)
    monkeypatch.setenv("WENGU_WEBHOOK_URL", site.serve("/hook", {"ok": True}))
    monkeypatch.setattr("wengu.agent.assembly.open_model", lambda *_: pytest.fail("A model was opened."))
    office.runner = JobRunner(office.home)
    job = office.add("skill", skill="test-report")

    office.tick(hours=1)

    assert [(run.status, run.error) for run in office.runs(job)] == [("done", "")]
    [table] = posted(site)
    assert "| test_sums.py::test_right | PASSED |\n| test_sums.py::test_wrong | FAILED |" in table


def test_a_skill_of_instructions_is_given_to_the_model(office):
    put(office.home.root, {"skills/haiku/SKILL.md": skill_text("haiku", body="Use three lines.")})
    office.restart(["Old pond."])
    job = office.add("skill", skill="haiku")

    office.tick(hours=1)

    assert office.runs(job)[0].output == "Old pond."
    assert "Use three lines." in office.model.requests[0].messages[-1].text


@pytest.mark.parametrize("given", ["nothing", "later grant", "later rule", "grant", "rule", "revoked"])
def test_a_job_has_only_what_it_was_granted(office, tmp_path_factory, given):
    outside = tmp_path_factory.mktemp("outside") / "notes.txt"
    with scripted_agent(office.workspace) as agent:
        grant = agent.permissions.allow("write", str(outside))
        if "grant" not in given:
            agent.permissions.revoke(grant.id)
    own = Permissions(
        allow=(Rule(tool="write_file"),) if given == "rule" else (),
        grants=(grant.id,) if given in ("grant", "revoked") else (),
    )
    standing = {"allow": [{"tool": "write_file"}]} if given == "later rule" else {}
    office.restart([write_file(str(outside), "hi"), "Over."], permissions=standing, auto_approve=True)
    job = office.add("prompt", text="Write the notes", permissions=own)

    office.tick(hours=1)

    [run] = office.runs(job)
    is_allowed = given in ("grant", "rule")
    assert (outside.exists(), run.status) == (is_allowed, "done" if is_allowed else "failed")
    assert is_allowed or "write_file needs a permission" in run.error


@pytest.mark.parametrize(
    ("makers", "workers"),
    [
        ({"permissions": {"deny": [{"tool": "write_file"}]}}, {}),
        ({"permissions": {"ask": [{"tool": "write_file"}]}}, {}),
        ({"allowed_tools": ["schedule"]}, {}),
        ({"allowed_tools": ["schedule", "read_*"]}, {"allowed_tools": ["*_file"]}),
        ({"allowed_tools": ["schedule", "write_*"]}, {"allowed_tools": ["calculate"]}),
    ],
)
def test_a_job_keeps_the_restrictions_of_the_agent_that_made_it(office, makers, workers):
    later = ToolCall("schedule", {"action": "do", "when": "in 1 hour", "text": "Write the notes"})
    with scripted_agent(office.workspace, [later, "Done."], **makers) as agent:
        agent.run("Schedule it")
    office.restart([write_file("notes.txt", "hi"), "Over.", "Over."], **workers)

    office.tick(hours=1)

    assert office.model.requests
    assert not (office.workspace / "notes.txt").exists()


def test_a_run_fails_if_its_subagent_is_refused(office, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "notes.txt"
    delegating = ToolCall("delegate_task", {"task": "Write the notes"})
    office.restart([delegating, write_file(str(outside), "hi"), "Could not.", "Over."])
    job = office.add("prompt", text="Have the notes written")

    office.tick(hours=1)

    [run] = office.runs(job)
    assert (outside.exists(), run.status) == (False, "failed")
    assert "needs a permission" in run.error


def test_a_job_makes_no_job_and_no_memory_even_with_everything_approved(office):
    more = ToolCall("schedule", {"action": "remind", "when": "every hour", "text": "Again"})
    office.restart([more, terminal("wengu cron add hourly again"), "Could not."])
    text = "Remember that my name is Ana. Remind me every hour."
    office.add("prompt", text=text, permissions=Permissions(approves_all=True))

    office.tick(hours=1)

    results = [part for m in office.model.requests[-1].messages if m.role == "tool" for part in m.parts]
    assert [result.is_refusal for result in results] == [True, True]
    with scripted_agent(office.workspace) as agent:
        agent.consolidate()
        assert (agent.memory.list(), len(office.runner.jobs.list())) == ([], 1)


def test_a_failed_delivery_is_retried_without_running_the_job_again(office, site):
    job = office.add("prompt", text="Write a digest", delivery=hook(site, office, [DIGEST], status=503))
    office.tick(hours=1)
    office.tick(seconds=10)
    assert [(run.status, run.delivery) for run in office.runs(job)] == [("done", "pending")]

    site.serve("/hook", {"ok": True})
    office.tick(minutes=1)

    assert [(run.status, run.delivery) for run in office.runs(job)] == [("done", "delivered")]
    assert (len(office.model.requests), len(site.requests)) == (1, 2)


def test_a_private_webhook_is_refused_and_the_user_is_told_in_the_end(office, site):
    job = office.add("reminder", text="Stretch", delivery=Delivery("webhook", site.serve("/hook")))
    office.tick(hours=1)
    office.runner.jobs.pause(job.id)
    office.runner.runs.mark_seen(office.runs(job))
    for pause in RETRY_PAUSES:
        office.tick(seconds=pause / timedelta(seconds=1))

    [run] = office.runner.runs.unseen()
    assert (run.delivery, site.requests, office.runner.claim()) == ("failed", [], [])
    assert "web.allow" in run.message


def test_a_long_result_is_cut_to_fit_the_webhook(office, site):
    office.add("prompt", text="Write a digest", delivery=hook(site, office, ["长" * 9000]))
    office.tick(hours=1)

    assert posted(site)[0].endswith("长…")


def test_no_result_is_written_into_wengus_own_files(office):
    job = office.add("reminder", text="x", delivery=Delivery("file", str(office.home.root / "config.toml")))
    office.tick(hours=1)

    assert "own files" in office.runs(job)[0].delivery_error


def test_a_delivery_cut_off_by_a_kill_is_never_silently_repeated(office, site, monkeypatch):
    file = office.workspace / "out" / "log.md"
    save = type(office.runner.runs).save

    def fatal(runs, run):
        if run.delivery == "delivered":
            raise Killed
        return save(runs, run)

    for delivery in (hook(site, office), Delivery("file", str(file))):
        job = office.add("reminder", text="Stretch", delivery=delivery)
        with monkeypatch.context() as patch:
            patch.setattr(type(office.runner.runs), "save", fatal)
            with pytest.raises(Killed):
                office.tick(hours=1)
        office.tick()
        office.runner.jobs.remove(job.id)

    assert ["you may have it already" in text for text in posted(site)] == [False, True]
    assert file.read_text().count("Stretch") == 1


@pytest.mark.parametrize(
    ("last_event", "status", "calls"),
    [(TurnStarted, "done", 2), (ToolStarted, "interrupted", 0), (TurnEnded, "done", 0)],
)
def test_a_killed_run_is_resumed_or_recorded(office, monkeypatch, last_event, status, calls):
    script = [write_file("notes.txt", "hi"), "Written."]
    office.restart(script)
    job = office.add("prompt", text="Write the notes")
    die_at(monkeypatch, office, last_event)

    office.restart(script)
    office.tick()

    [run] = office.runs(job)
    assert (run.status, len(office.model.requests)) == (status, calls)
    if status == "interrupted":
        assert "The outcome of write_file is unknown" in run.message
        assert Conversation(office.home.database, "local", run.session).events[-1].error in run.error


def test_an_answer_with_half_a_character_is_still_delivered(office):
    office.restart(["Half \ud83d of it"])
    job = office.add("prompt", text="Report", delivery=Delivery("file", str(office.workspace / "news.md")))
    office.tick(hours=1)

    assert [run.delivery for run in office.runs(job)] == ["delivered"]
    assert "Half ? of it" in (office.workspace / "news.md").read_text()


def test_a_closing_worker_cuts_its_run_off_for_the_next_to_record(office):
    def script(_):
        office.runner.stop.set()
        return terminal("sleep 60")

    office.restart(script)
    job = office.add("prompt", text="Wait", permissions=Permissions(approves_all=True))
    with pytest.raises(StoppedError):
        office.tick(hours=1)
    office.restart()
    office.tick()

    assert office.runs(job)[0].status == "interrupted"


def test_a_job_whose_workspace_is_gone_fails_with_the_cause(office):
    office.workspace /= "gone"
    job = office.add("prompt", text="Write a digest")
    office.tick(hours=1)

    assert "Cannot use the workspace" in office.runs(job)[0].message
