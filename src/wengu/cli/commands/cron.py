"""`wengu cron`: jobs that run on time."""

from typing import TYPE_CHECKING, Any

import click

from wengu.cli.options import agent_arguments, home_option, json_option, open_agent, turn_options
from wengu.cli.output import note, show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.errors import WenguError
from wengu.core.language import Phrase
from wengu.slash.records import job_details, job_fields, run_fields

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.schedules.job import Job

_NO_JOBS = Phrase(
    'No jobs. Add one: wengu cron add "every Monday 09:30" "Write the weekly report"',
    '还没有定时任务。可以这样添加：wengu cron add "每周一09:30" "写周报"',
)
_REMOVED = Phrase("Removed {id}: {name}", "已删除 {id}：{name}")

_job_argument = click.argument("name", metavar="JOB")


@click.group()
@home_option
def cron() -> None:
    """Run tasks, skills and reminders on a schedule."""


@cron.command()
@click.argument("schedule")
@click.argument("task", nargs=-1)
@click.option("--tz", "zone", default="", metavar="ZONE", help="The time zone, such as Asia/Shanghai.")
@click.option("--name", default="", metavar="NAME", help="What to call the job.")
@click.option("--skill", default="", metavar="NAME", help="Run this skill. TASK is its KEY=VALUE pairs.")
@click.option("--remind", "is_reminder", is_flag=True, help="Deliver TASK as it is, with no model.")
@click.option("--to", metavar="FILE|URL", help='Send results there. "webhook" means WENGU_WEBHOOK_URL.')
@click.option("--session", default="", metavar="NAME", help="Report into this conversation.")
@click.option(
    "--missed",
    type=click.Choice(["catch-up", "skip"]),
    default="catch-up",
    show_default=True,
    help="After missed runs, run once late or not at all.",
)
@click.option("--allow-tool", "tools", multiple=True, metavar="TOOL", help="Let it use this tool unasked.")
@click.option(
    "--allow-command", "commands", multiple=True, metavar="PATTERN", help="Let it run such commands."
)
@click.option("--allow-write", "paths", multiple=True, metavar="PATTERN", help="Let it write such files.")
@click.option("--allow-all", "approves_all", is_flag=True, help="Approve whatever it would ask.")
@json_option
@home_option
def add(as_json: bool, **given: Any) -> None:
    """Add a job, to run in this folder.

    SCHEDULE is plain words ("every Monday 09:30", "in 2 hours"), a time, or a cron expression.
    """
    from wengu.schedules.describing import confirmation
    from wengu.slash.job_form import JobForm

    agent = open_agent()
    job = agent.schedules.add(JobForm(**given).job(agent.kit))
    if as_json:
        show_json(job_fields(job, agent))
    else:
        show(confirmation(job, language_for(agent, job.text)))
    _warn_without_worker(agent, [job])


@cron.command("list")
@json_option
@home_option
def list_jobs(as_json: bool) -> None:
    """List every job."""
    agent = open_agent()
    jobs = agent.schedules.list()
    if as_json:
        show_json([job_fields(job, agent) for job in jobs])
    else:
        _show_rows(agent, jobs)
    _warn_without_worker(agent, jobs)


@cron.command("show")
@_job_argument
@json_option
@home_option
def show_job(name: str, as_json: bool) -> None:
    """Show a job and its latest runs."""
    from wengu.cli.job_views import details
    from wengu.schedules.runs import Runs

    agent = open_agent()
    job = agent.schedules.get(name)
    if as_json:
        show_json(job_details(job, agent))
    else:
        runs = Runs(agent.kit.home.database).of(job.id)
        show("\n".join(details(job, runs, language_for(agent))))


@cron.command()
@_job_argument
@json_option
@home_option
def pause(name: str, as_json: bool) -> None:
    """Stop a job until it is resumed."""
    agent = open_agent()
    _report(agent, agent.schedules.pause(name), as_json)


@cron.command()
@_job_argument
@json_option
@home_option
def resume(name: str, as_json: bool) -> None:
    """Start a paused job again, from now on."""
    agent = open_agent()
    _report(agent, agent.schedules.resume(name), as_json)


@cron.command("run")
@_job_argument
@json_option
@turn_options
def run_now(name: str, as_json: bool) -> None:
    """Run a job now, with its own permissions. Its schedule stays."""
    from wengu.service.jobs.runner import run_job_now

    agent = open_agent()
    job = agent.schedules.get(name)
    run = run_job_now(agent, job, **agent_arguments())
    if as_json:
        show_json(run_fields(job, run))
    elif run.output:
        show(run.output)
    if run.status != "done" or run.delivery_error:
        raise WenguError(run.error or run.delivery_error)


@cron.command()
@_job_argument
@json_option
@home_option
def remove(name: str, as_json: bool) -> None:
    """Delete a job."""
    agent = open_agent()
    job = agent.schedules.remove(name)
    if as_json:
        show_json({"id": job.id, "name": job.name})
    else:
        show(_REMOVED.say(language_for(agent), id=job.id, name=job.name))


def _report(agent: "Agent", job: "Job", as_json: bool) -> None:
    if as_json:
        show_json(job_fields(job, agent))
    else:
        _show_rows(agent, [job])
    _warn_without_worker(agent, [job])


def _show_rows(agent: "Agent", jobs: "list[Job]") -> None:
    from wengu.schedules.describing import summary

    language = language_for(agent)
    show_table([summary(job, language) for job in jobs], if_empty=_NO_JOBS.say(language))


def _warn_without_worker(agent: "Agent", jobs: "list[Job]") -> None:
    from wengu.schedules.describing import NO_WORKER
    from wengu.schedules.heartbeat import is_worker_running

    if any(job.next_run for job in jobs) and not is_worker_running(agent.kit.home.database):
        note(NO_WORKER.say(language_for(agent, jobs[0].text)), color="yellow")
