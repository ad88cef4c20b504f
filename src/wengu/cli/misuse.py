"""What a mistyped command line is told. click says it in English only."""

from collections.abc import Iterable

import click

from wengu.cli.output import note, one_line
from wengu.cli.speech import interface_language
from wengu.core.errors import UsageError
from wengu.core.language import Phrase

_MAX_WORD = 60
_NEAR_COMMAND = Phrase(
    "There is no command {word!r}. Did you mean `wengu {near}`?",
    "没有 {word!r} 这个命令。是不是想用 `wengu {near}`？",
)
_NO_COMMAND = Phrase(
    "There is no command {word!r}. Give a task with `wengu run TASK`, or see `wengu --help`.",
    "没有 {word!r} 这个命令。要交代任务，请用 `wengu run 任务`；`wengu --help` 会列出所有命令。",
)


def unknown_command(word: str, commands: Iterable[str]) -> UsageError:
    from difflib import get_close_matches

    word = one_line(word, _MAX_WORD)
    if near := get_close_matches(word, commands, n=1, cutoff=0.7):
        return UsageError(_NEAR_COMMAND.both(word=word, near=near[0]))
    return UsageError(_NO_COMMAND.both(word=word))


def show_misuse(error: click.ClickException) -> None:
    is_help = isinstance(error, click.exceptions.NoArgsIsHelpError)
    if isinstance(error, click.UsageError) and (ctx := error.ctx) and not is_help:
        with ctx.scope(cleanup=False):
            if interface_language() == "zh":
                note(f"wengu: {_in_chinese(error)}用法见 `{ctx.command_path} --help`。", color="red")
                return
    error.show()


def _in_chinese(error: click.UsageError) -> str:
    match error:
        case click.NoSuchOption(option_name=name, possibilities=near):
            return f"没有 {name} 这个选项。" + (f"是不是想用 {near[0]}？" if near else "")
        case click.MissingParameter(param=click.Parameter() as param, ctx=click.Context() as ctx):
            return f"缺少 {param.get_error_hint(ctx)}。"
        case click.BadParameter(param=click.Parameter() as param, ctx=click.Context() as ctx):
            return f"{param.get_error_hint(ctx)} 的值无效（{error.message.rstrip('.')}）。"
    return f"命令有误（{error.format_message().rstrip('.')}）。"
