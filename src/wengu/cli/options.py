"""Flags that many commands share, and the Agent that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wengu.home.profiles import home_path, list_profiles

if TYPE_CHECKING:
    from wengu.agent import Agent
    from wengu.core.questions import Ask
    from wengu.service.service import Service

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _arguments(ctx: click.Context) -> dict[str, Any]:
    """Nested commands share `meta`, so a flag works before or after the command's name."""
    arguments: dict[str, Any] = ctx.meta.setdefault(__name__, {})
    return arguments


def _keep(ctx: click.Context, option: click.Parameter, value: object) -> None:
    if option.name and value is not None:
        _arguments(ctx)[option.name] = value


def _flag(*names: str, **details: Any) -> Callable[[_Command], _Command]:
    """A flag whose value goes to `Agent`, which validates it, under the flag's Python name."""
    return click.option(*names, default=None, expose_value=False, callback=_keep, **details)


def _complete_profile(_ctx: click.Context, _option: click.Parameter, start: str) -> list[str]:
    return [name for name in list_profiles() if name.startswith(start)]


# These three are eager, so that a --help after them speaks their language.
_home = _flag(
    "--home", metavar="FOLDER", is_eager=True, help="Where memory and skills live.  [default: ~/.wengu]"
)
_profile = _flag(
    "--profile",
    metavar="NAME",
    is_eager=True,
    shell_complete=_complete_profile,
    help="Use this profile's home.",
)
_language = _flag(
    "--language", metavar="en|zh", is_eager=True, help="The language to speak.  [default: yours]"
)


def home_option(command: _Command) -> _Command:
    """The two ways to choose a home."""
    return _home(_profile(command))


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def list_by_default(listing: click.Command, as_json: bool) -> None:
    """For a group that may be given no command. If it has one, its --json passes to that."""
    ctx = click.get_current_context()
    if ctx.invoked_subcommand is None:
        ctx.invoke(listing, as_json=as_json)
    elif as_json:
        ctx.default_map = {ctx.invoked_subcommand: {"as_json": True}}


_TURN_OPTIONS = (
    _flag("-y", "--yes", "auto_approve", is_flag=True, help="Approve whatever would be asked."),
    _flag("-m", "--model", "--model-name", "model_name", metavar="NAME", help="A model's name or GGUF path."),
    _flag("--provider", "--model-provider", "model_provider", metavar="NAME", help="Who runs the model."),
    _flag("--api-base", metavar="URL", help="The model server's address."),
    _flag("--api-key", metavar="KEY", help="Its key. WENGU_API_KEY is safer: others can see arguments."),
    _flag("--model-tier", metavar="capable|weak", help="How much to leave to the model."),
    _flag("--context-window", type=int, metavar="N", help="The model's window, in tokens."),
    _flag("--max-steps", type=int, metavar="N", help="The most model calls in one task."),
    _flag("--max-task-tokens", type=int, metavar="N", help="The most tokens in one task."),
    _flag("--max-cost", type=float, metavar="USD", help="The most that one task may cost."),
    _flag("--max-tokens-per-step", type=int, metavar="N", help="The most tokens in one reply."),
    _flag("--memory-enabled/--no-memory", "memory_enabled", help="Whether to remember and recall."),
    _flag("--incognito", is_flag=True, help="Save nothing: no conversation, memory or checkpoint."),
    _flag("--memory-strength", type=float, metavar="0..1", help="How readily memories are recalled."),
    _language,
    home_option,
)


def turn_options(command: _Command) -> _Command:
    """The flags of every command that may call a model."""
    for option in reversed(_TURN_OPTIONS):
        command = option(command)
    return command


def agent_arguments() -> dict[str, Any]:
    """The flags given, as arguments of `Agent`. A profile comes as its `home`."""
    arguments = dict(_arguments(click.get_current_context()))
    if "profile" in arguments:
        arguments["home"] = home_path(arguments.get("home"), arguments.pop("profile"))
    return arguments


def named_folder() -> Path:
    """Where the flags or the environment say that the home is, whatever is there."""
    return home_path(agent_arguments().get("home"))


def chosen_home() -> Path:
    """That folder, unless a newer Wengu has used it. It may not exist yet."""
    from wengu.home.folder import locate_home

    return locate_home(named_folder())


def open_agent(ask: "Ask | None" = None) -> "Agent":
    """The Agent for the flags given. It is closed when the command ends."""
    from wengu.agent import Agent

    return click.get_current_context().with_resource(Agent(ask=ask, **agent_arguments()))


def open_service() -> "Service":
    """The same for a command that manages the service's users."""
    from wengu.service.service import Service

    return click.get_current_context().with_resource(Service(**agent_arguments()))
