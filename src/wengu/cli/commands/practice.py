"""`wengu practice`: simulated work, whose successes become skill proposals."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from wengu.cli.options import json_option, open_agent, turn_options
from wengu.cli.output import note, one_line, show, show_json, show_table
from wengu.cli.speech import language_for
from wengu.core.errors import UsageError
from wengu.core.language import Language, Phrase

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.evals.practice import Environment
    from wengu.evals.practice.episodes import Episode
    from wengu.learning.practising import Proposal

MAX_EPISODES = 1000

_HOW = Phrase("`wengu practice NAME` starts one.", "可用 `wengu practice 名称` 开始练习。")
_UNKNOWN = Phrase(
    "There is no environment named {name!r}. There are: {names}.", "没有名为 {name!r} 的环境。现有：{names}。"
)
_STARTING = Phrase("Practising {name} from seed {seed}.", "开始练习 {name}，起始种子 {seed}。")
_SOLVED, _UNSOLVED = Phrase("solved", "成功"), Phrase("failed", "失败")
_SCORE = Phrase(
    "  {verdict}, reward {reward:.2f} "
    "(completion {completion:.2f}, satisfaction {satisfaction:.2f}, efficiency {efficiency:.2f})",
    "  {verdict}，奖励 {reward:.2f}"
    "（完成度 {completion:.2f}，满意度 {satisfaction:.2f}，效率 {efficiency:.2f}）",
)
_COMPLAINT = Phrase("  Simulated user: {text}", "  模拟用户：{text}")
_NOT_PROPOSED = Phrase("  No skill was proposed: {reason}.", "  没有建议技能：{reason}。")
_PROPOSED = Phrase(
    "  Proposed the skill {name}: {form}. `wengu skills accept {name}` starts using it.",
    "  建议添加技能 {name}：{form}。可用 `wengu skills accept {name}` 启用。",
)
_RECIPE = Phrase("a recipe that also solved new tasks", "其步骤在新任务上也通过了验证")
_EXAMPLE = Phrase("a worked example", "一个可参照的示例")
_SIMULATED = Phrase(
    "a worked example on simulated tools, of use only if you have real ones like them",
    "一个基于模拟工具的示例，只有你接入了同类的真实工具才有用",
)
_SUMMARY = Phrase(
    "Solved {solved} of {count}. Mean reward {reward:.2f}. {tokens:,} tokens.",
    "共 {count} 题，成功 {solved} 题。平均奖励 {reward:.2f}，用了 {tokens:,} 个 token。",
)


@click.command()
@click.argument("name", default="list", metavar="[list|ENVIRONMENT]")
@click.option(
    "-n",
    "--episodes",
    type=click.IntRange(1, MAX_EPISODES),
    metavar="N",
    help="How many tasks.  [default: one of each kind]",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**63), metavar="N", help="The first task's seed.  [default: random]"
)
@click.option("--no-propose", is_flag=True, help="Only score: make no skill proposals.")
@json_option
@turn_options
def practice(name: str, episodes: int | None, seed: int | None, no_propose: bool, as_json: bool) -> None:
    """Practise on simulated work, or list the environments."""
    from wengu.evals.practice.discovery import find_environments

    agent = open_agent()
    language = language_for(agent)
    environments = find_environments(agent.journal.root, partial(note, color="yellow"))
    if name.lower() == "list":
        _list(list(environments.values()), language, as_json)
        return
    if (environment := environments.get(name.lower())) is None:
        raise UsageError(_UNKNOWN.say(language, name=name, names=", ".join(environments)))
    seed = random.randrange(100_000) if seed is None else seed
    note(_STARTING.say(language, name=environment.name, seed=seed))
    seeds = range(seed, seed + (episodes or len(environment.kinds)))
    rows = []
    try:
        for row, lines in _practise(agent, environment, seeds, not (no_propose or agent.settings.incognito)):
            rows.append(row)
            (note if as_json else show)("\n".join(lines))
    finally:  # what was done before a fault or Ctrl-C is still reported
        if rows:
            _sum_up(rows, language, as_json)


def _list(environments: Sequence["Environment"], language: Language, as_json: bool) -> None:
    rows = [(each.name, each.described(language), each.kinds) for each in environments]
    if as_json:
        show_json([{"name": name, "description": text, "kinds": kinds} for name, text, kinds in rows])
    else:
        show_table([(name, text, ", ".join(kinds)) for name, text, kinds in rows])
        note(_HOW.say(language))


def _practise(
    agent: "Agent", environment: "Environment", seeds: range, proposes: bool
) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Each episode as JSON, and as lines to show."""
    from wengu.agent import Agent
    from wengu.evals.practice.episodes import Playground
    from wengu.learning.lesson import NothingToLearnError
    from wengu.learning.practising import Proposer

    language, playground = language_for(agent), Playground(Agent, agent.model, agent.settings)
    proposer = Proposer(playground, agent.skills, agent.journal)
    for seed in seeds:
        episode, proposal = playground.play(environment, seed, language, agent.skills.usable()), None
        lines = _lines(episode)
        if proposes and episode.score.is_success:
            try:
                proposal = proposer.propose(episode)
                form = (
                    _SIMULATED if proposal.simulated_tools else _RECIPE if proposal.has_recipe else _EXAMPLE
                )
                lines.append(_PROPOSED.say(language, name=proposal.name, form=form.say(language)))
            except NothingToLearnError as reason:
                lines.append(_NOT_PROPOSED.say(language, reason=reason.say(language)))
        yield _row(episode, proposal), lines


def _lines(episode: "Episode") -> list[str]:
    language, score = episode.language, episode.score
    verdict = (_SOLVED if score.is_success else _UNSOLVED).say(language)
    return [
        f"{episode.seed} {episode.kind}: {one_line(episode.request)}",
        _SCORE.say(language, verdict=verdict, reward=score.reward, **asdict(score)),
        *([f"  {one_line(episode.result.error)}"] if episode.result.error else []),
        *(_COMPLAINT.say(language, text=text) for text in score.complaints),
    ]


def _row(episode: "Episode", proposal: "Proposal | None") -> dict[str, Any]:
    result, score = episode.result, episode.score
    return {
        "environment": episode.environment.name,
        "kind": episode.kind,
        "seed": episode.seed,
        "language": episode.language,
        "request": episode.request,
        "output": result.output,
        "error": result.error,
        "success": score.is_success,
        "reward": score.reward,
        **asdict(score),
        "calls": [{"tool": call.name, "arguments": call.arguments} for call in result.calls],
        "steps": result.steps,
        "tokens": result.usage.total_tokens,
        "skills": result.skills,
        "proposal": asdict(proposal) if proposal else None,
    }


def _sum_up(rows: Sequence[dict[str, Any]], language: Language, as_json: bool) -> None:
    solved, tokens = (sum(row[key] for row in rows) for key in ("success", "tokens"))
    reward = math.fsum(row["reward"] for row in rows) / len(rows)
    (note if as_json else show)(
        _SUMMARY.say(language, solved=solved, count=len(rows), reward=reward, tokens=tokens)
    )
    if as_json:
        show_json(rows)
