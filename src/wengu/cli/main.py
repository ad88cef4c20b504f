"""The entry point, and the one place where a fault becomes a message and an exit status."""

import gc
import os
import sys
import warnings
from importlib import import_module
from keyword import iskeyword
from typing import NoReturn

import click

from wengu.cli.help import SpeakingContext, with_translated_help
from wengu.cli.options import turn_options
from wengu.cli.output import note, show_error, tolerate_any_encoding
from wengu.cli.speech import interface_language
from wengu.core.errors import UsageError, WenguError
from wengu.core.language import in_language

FAILED, BAD_USAGE, INTERRUPTED = 1, 2, 130
_COLLECT_AFTER = (200_000, 1, 1)  # more objects than a start makes, since nearly all of those live on

_MODULES = {
    "run": "run",
    "setup": "setup",
    "config": "config",
    "doctor": "doctor",
    "feedback": "feedback",
    "log": "journal",
    "undo": "journal",
    "memory": "memory",
    "skills": "skills",
    "learning": "learning",
    "serve": "serve",
    "users": "users",
    "channels": "channels",
    "worker": "worker",
    "migrate": "migrate",
    "eval": "eval",
    "practice": "practice",
    "teams": "teams",
    "cron": "cron",
    "sessions": "sessions",
    "tools": "tools",
    "mcp": "mcp",
    "usage": "usage",
    "permissions": "permissions",
    "import": "importing",
    "backup": "backup",
    "restore": "backup",
    "profiles": "profiles",
    "completion": "completion",
}
"""Each command, in the order of the help, and its module in `wengu.cli.commands`."""


class _LazyGroup(click.Group):
    context_class = SpeakingContext

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"wengu.cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name)
        return with_translated_help(command)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not (args[0] in _MODULES or args[0].startswith("-") or ctx.resilient_parsing):
            from wengu.cli.misuse import unknown_command

            raise unknown_command(args[0], _MODULES)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except WenguError as error:  # the flags that choose a language are gone once `main` has it
            error.args = (in_language(error, interface_language()),)
            raise


@click.group(
    cls=_LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option("-c", "--continue", "latest", is_flag=True, help="Continue the latest conversation.")
@click.option("-r", "--resume", metavar="NAME", help="Continue the conversation with this name.")
@turn_options
@click.version_option(package_name="wengu", message="wengu %(version)s")
@click.pass_context
def wengu(ctx: click.Context, latest: bool, resume: str | None) -> None:
    """Wengu, a personal agent that you teach once. With no command, it opens the chat."""
    if latest and resume is not None:
        raise UsageError("Give --continue or --resume, not both.")
    if ctx.invoked_subcommand is None:
        from wengu.cli.chat.loop import Chat

        Chat().run(latest=latest, resume=resume)
    elif latest or resume is not None:
        raise UsageError("--continue and --resume open the chat. With a command, use --session NAME.")


def _show_warning(warning: Warning | str) -> None:
    language = interface_language() if click.get_current_context(silent=True) else "en"
    note(f"wengu: {in_language(warning, language)}", color="yellow")


def main() -> NoReturn:
    gc.set_threshold(*_COLLECT_AFTER)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # its search for them opens every package
    tolerate_any_encoding()
    warnings.showwarning = lambda message, *_, **__: _show_warning(message)
    try:
        status = wengu.main(prog_name="wengu", standalone_mode=False, windows_expand_args=False)
    except WenguError as error:
        show_error(str(error))
        status = BAD_USAGE if isinstance(error, UsageError) else FAILED
    except click.ClickException as error:
        from wengu.cli.misuse import show_misuse

        show_misuse(error)
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        status = INTERRUPTED
    gc.freeze()  # or Python would look through every module for cycles on its way out
    sys.exit(status)
