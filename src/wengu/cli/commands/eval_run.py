"""`wengu eval run` and `wengu eval runs`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wengu.cli.options import agent_arguments, home_option, json_option, open_agent, turn_options
from wengu.cli.output import note, one_line, show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.errors import UsageError, WenguError
from wengu.core.language import Language, Phrase

if TYPE_CHECKING:
    from wengu.evals.results import Outcome, Run, Summary
    from wengu.evals.running import Runner
    from wengu.evals.suite import Named

_ERRORS_IN_A_ROW = 3

ALL = Phrase("all", "全部")
_VERDICTS = {
    "passed": Phrase("passed", "通过"),
    "failed": Phrase("failed", "未通过"),
    "error": Phrase("error", "出错"),
    "ungraded": Phrase("not graded", "未评分"),
}
_HEADINGS = Phrase(
    "category|passed|success|95% interval|steps|tokens|repeated calls",
    "类别|通过|成功率|95% 区间|步数|token|重复调用",
)
_STARTING = Phrase(
    "Run {name}, on {model}: {left} of {count} cases to do.",
    "运行 {name}，模型 {model}：共 {count} 个用例，还剩 {left} 个。",
)
_RESUME = Phrase("The same command resumes the run {name}.", "再次执行同一命令即可继续运行 {name}。")
_SAVED = Phrase(
    "Saved as the run {name}. Steps, tokens and repeated calls are means.",
    "已保存为运行 {name}。步数、token 和重复调用均为平均值。",
)
_NO_RUNS = Phrase("No runs yet.", "还没有运行记录。")


@click.command("run")
@click.argument("cases", nargs=-1)
@click.option("--name", metavar="NAME", help="The run's name, or a .jsonl file for its results.")
@click.option("--category", multiple=True, metavar="NAME", help="Only the cases of this category.")
@click.option("--no-learning", is_flag=True, help="Without memory, skills and history.")
@click.option("--at", metavar="CHANGE", help="With memory and skills as they were after this change.")
@click.option(
    "--prompts",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="A folder of prompts to try.",
)
@click.option("--live", is_flag=True, help="Let tools reach the network and real services.")
@click.option("--restart", is_flag=True, help="Start again instead of resuming.")
@click.option(
    "--min-success",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="Exit with 1 below this share.",
)
@json_option
@turn_options
def run_cases(
    cases: tuple[str, ...],
    name: str | None,
    category: tuple[str, ...],
    no_learning: bool,
    at: str | None,
    prompts: Path | None,
    live: bool,
    restart: bool,
    min_success: float,
    as_json: bool,
) -> None:
    """Run the home's cases, or those named or at a path, in scratch folders."""
    from wengu.agent import Agent
    from wengu.evals.conditions import Conditions
    from wengu.evals.prompt_folder import read_prompts
    from wengu.evals.results import open_run, summarise
    from wengu.evals.running import open_runner
    from wengu.evals.suite import find_cases

    agent, flags = open_agent(), agent_arguments()
    kit, language = agent.kit, language_for(agent)
    if kit.home.incognito:
        raise UsageError("A run saves its results, so it cannot be incognito.")
    if not (found := find_cases(kit, cases, category)):
        raise UsageError("There are no cases. Make one with `wengu eval add`, or give a folder of them.")
    change = None if at is None else agent.journal.get(at).id
    replaced = read_prompts(prompts) if prompts else {}
    conditions = Conditions(not no_learning, change, replaced, live, yes=bool(flags.get("auto_approve")))
    with open_runner(kit, lambda **options: Agent(**flags | options), conditions, language) as runner:
        run = open_run(kit.home, name, runner.setup, {e.name: e.digest for e in found}, restart=restart)
        _work_through(found, run, runner, language)
    outcomes = [run.outcomes[each.name] for each in found]
    summary = summarise(outcomes)
    _report(run, outcomes, language, as_json=as_json)
    if summary.errors or (summary.success or 0) < min_success:
        click.get_current_context().exit(1)


@click.command("runs")
@json_option
@home_option
def list_runs(as_json: bool) -> None:
    """List the saved runs, newest first."""
    from wengu.evals import results

    agent = open_agent()
    runs = [(run, results.summarise(run.outcomes.values())) for run in results.list_runs(agent.kit.home)]
    if as_json:
        show_json([_described(run) | asdict(summary) for run, summary in runs])
        return
    rows = [
        (r.name, f"{s.passed}/{s.graded}", r.setup.model, _flags(r), "…" * bool(r.remaining)) for r, s in runs
    ]
    show_table(rows, if_empty=_NO_RUNS.say(language_for(agent)))


def _work_through(found: "Sequence[Named]", run: "Run", runner: "Runner", language: Language) -> None:
    remaining, errors = set(run.remaining), 0
    left = [each for each in found if each.name in remaining]
    note(_STARTING.say(language, name=run.name, model=run.setup.model, left=len(left), count=len(found)))
    try:
        for number, each in enumerate(left, start=len(found) - len(left) + 1):
            run.add(outcome := runner.run(each))
            line = f"[{number}/{len(found)}] {each.name}: {_VERDICTS[outcome.verdict].say(language)}"
            note(
                f"{line} ({outcome.seconds:.1f} s)",
                color="green" if outcome.verdict == "passed" else "yellow",
            )
            errors = errors + 1 if outcome.verdict == "error" else 0
            if errors == _ERRORS_IN_A_ROW and not outcome.steps and number < len(found):
                raise WenguError(outcome.faults[0])
    finally:
        if run.remaining:
            note(_RESUME.say(language, name=run.name))


def _report(run: "Run", outcomes: "Sequence[Outcome]", language: Language, *, as_json: bool) -> None:
    from wengu.evals.results import summarise

    names = sorted({each.category for each in outcomes})
    categories = {name: summarise(each for each in outcomes if each.category == name) for name in names}
    overall = summarise(outcomes)
    if as_json:
        details = {
            "categories": {name: asdict(each) for name, each in categories.items()},
            "cases": [each.model_dump() for each in outcomes],
        }
        show_json(_described(run) | asdict(overall) | details)
        return
    for each in outcomes:
        if each.verdict != "passed":
            show(one_line(f"{each.case}: {_VERDICTS[each.verdict].say(language)}: {'; '.join(each.faults)}"))
    rows = [_row(name, each) for name, each in categories.items()] if names[1:] else []
    show_table([_HEADINGS.say(language).split("|"), *rows, _row(ALL.say(language), overall)])
    note(_SAVED.say(language, name=run.name))


def _row(name: str, summary: "Summary") -> list[str]:
    low, high = summary.interval
    rate = ["-", "-"] if summary.success is None else [f"{summary.success:.0%}", f"[{low:.0%}, {high:.0%}]"]
    means = f"{summary.steps:.1f}", f"{summary.tokens:,.0f}", f"{summary.repeated_calls:.1f}"
    return [name, f"{summary.passed}/{summary.graded}", *rate, *means]


def _described(run: "Run") -> dict[str, object]:
    return {
        "name": run.name,
        "path": run.path,
        "setup": run.setup.model_dump(),
        "remaining": len(run.remaining),
    }


def _flags(run: "Run") -> str:
    setup = run.setup
    flags = {"--no-learning": not setup.learning, f"--at {setup.at}": setup.at, "--prompts": setup.prompts}
    return " ".join(
        flag for flag, given in (flags | {"--live": setup.live, "--yes": setup.yes}).items() if given
    )
