"""`wengu config`: reading and changing the settings."""

import json
import os
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from wengu.cli.options import chosen_home, home_option, json_option, list_by_default
from wengu.cli.output import is_terminal, note, show, show_json, show_table
from wengu.cli.reading import require_editor, text_of
from wengu.cli.speech import interface_language
from wengu.core.errors import UsageError
from wengu.core.language import Phrase

if TYPE_CHECKING:
    from wengu.home.config_view import Shown

_SAVED = Phrase("Saved {key} in {path}.", "已将 {key} 保存到 {path}。")
_REMOVED = Phrase("Removed {key}.", "已删除 {key}。")
_WAS_UNSET = Phrase("{key} was not set in this home.", "此主目录中没有设置 {key}。")
_ALL_DEFAULT = Phrase(
    "Nothing is set. `wengu config list --all` shows the defaults.",
    "尚无任何设置。`wengu config list --all` 可查看默认值。",
)
_INVALID = Phrase(
    "Wengu will not start until this is mended: {fault}", "修正此问题之前，温故无法启动：{fault}"
)
_ENVIRONMENT_WINS = Phrase(
    "But the environment also sets {key}, and wins.", "但环境变量中也设置了 {key}，且优先生效。"
)


@click.group(invoke_without_command=True)
@json_option
@home_option
def config(as_json: bool) -> None:
    """Read and change the settings."""
    list_by_default(list_, as_json)


@config.command()
@click.argument("key")
@json_option
@home_option
def get(key: str, as_json: bool) -> None:
    """Print a setting, or every setting of a section. Keys are never shown."""
    from wengu.home import config_edit
    from wengu.home.config import key_types, require_known
    from wengu.home.config_view import all_settings

    wanted = config_edit.parse_key(key)
    require_known(wanted, "config", key_types())
    found = [shown for each, shown in all_settings(chosen_home()).items() if each[: len(wanted)] == wanted]
    if len(found) > 1:
        _show_all(found, as_json)
    elif as_json:
        show_json(asdict(found[0]))
    else:
        show(_as_text(found[0].value))
    _warn_if_invalid()


@config.command("list")
@click.option("--all", "everything", is_flag=True, help="Include the defaults.")
@json_option
@home_option
def list_(everything: bool, as_json: bool) -> None:
    """Show what is set, and where."""
    from wengu.home.config_view import all_settings, given_settings

    _show_all(list((all_settings if everything else given_settings)(chosen_home()).values()), as_json)
    _warn_if_invalid()


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value", required=False)
@json_option
@home_option
def set_(key: str, value: str | None, as_json: bool) -> None:
    """Change a setting. A secret goes to .env.

    A list is JSON. Leave VALUE out to type it unseen, or give - to read it from standard input.
    """
    from wengu.home import config_edit, sources
    from wengu.home.config import key_types, require_known, validated
    from wengu.home.config_view import is_secret
    from wengu.home.settings import Settings

    root, parsed = chosen_home(), config_edit.parse_key(key)
    if not _is_key_variable(key):
        require_known(parsed, "config", key_types())
    if inner := next((each for each in key_types() if each[:-1] == parsed), None):
        raise UsageError(f"{key} is a section. Set one of its keys, such as {'.'.join(inner)}.")
    text = _value_from(value, key)
    if _is_key_variable(key):
        config_edit.store_secret(root, key, text)
        file = ".env"
    elif is_secret(parsed, text):
        validated(Settings, [sources.Given(parsed, text, "Not saved")])
        config_edit.store_secret(root, sources.variable_for(parsed), text)
        config_edit.unset(root, key)
        file = ".env"
    else:
        config_edit.set_values(root, {key: text})
        file = "config.toml"
    note(_SAVED.say(interface_language(), key=key, path=root / file))
    overrides = _overrides(key, in_env_file=file == ".env")
    if as_json:
        show_json({"key": key, "file": root / file, "overridden_by": overrides})
    _warn_if_invalid()


@config.command()
@click.argument("key")
@json_option
@home_option
def unset(key: str, as_json: bool) -> None:
    """Remove a setting from config.toml and .env, so that its default holds."""
    from wengu.home import config_edit, sources
    from wengu.home.config import key_types, require_known

    root, parsed = chosen_home(), config_edit.parse_key(key)
    if _is_key_variable(key):
        removed = config_edit.remove_variable(root, key)
    else:
        removed = config_edit.unset(root, key)
        removed |= config_edit.remove_variable(root, sources.variable_for(parsed))
        if not removed:
            require_known(parsed, "config", key_types())
    note((_REMOVED if removed else _WAS_UNSET).say(interface_language(), key=key))
    overrides = _overrides(key, in_env_file=True)
    if as_json:
        show_json({"key": key, "removed": removed, "overridden_by": overrides})
    _warn_if_invalid()


@config.command()
@json_option
@home_option
def path(as_json: bool) -> None:
    """Print where config.toml is."""
    root = chosen_home()
    if as_json:
        show_json({"home": root, "config": root / "config.toml", "env": root / ".env"})
    else:
        show(str(root / "config.toml"))


@config.command()
@home_option
def edit() -> None:
    """Open config.toml in your editor (VISUAL or EDITOR), and check it afterwards."""
    from wengu.home import config_edit
    from wengu.home.config_view import fault_in

    require_editor()
    root = chosen_home()
    click.edit(filename=str(config_edit.ensure_config(root)))
    if fault := fault_in(root):
        raise UsageError(fault)


def _is_key_variable(name: str) -> bool:
    """Such as OPENAI_API_KEY, which is no setting but belongs in .env."""
    from wengu.home import config_edit, sources
    from wengu.home.config import key_types
    from wengu.home.secrets import SECRET_NAME

    is_setting = config_edit.parse_key(name.removeprefix(sources.PREFIX)) in key_types()
    return name.isupper() and (name == "WENGU_API_KEY" or (not is_setting and bool(SECRET_NAME.search(name))))


def _value_from(argument: str | None, key: str) -> str:
    if argument is None and is_terminal(sys.stdin):
        argument = click.prompt(key, hide_input=True, err=True)
    if text := text_of([argument or ""]):
        return text
    raise UsageError(f"Give a value for {key}. To remove it, run: wengu config unset {key}")


def _overrides(key: str, *, in_env_file: bool) -> list[str]:
    from wengu.cli.overrides import warn_of_overrides
    from wengu.home import config_edit

    if not _is_key_variable(key):
        return warn_of_overrides([config_edit.parse_key(key)], ".env" if in_env_file else "config.toml")
    if not os.environ.get(key, "").strip():
        return []
    note(_ENVIRONMENT_WINS.say(interface_language(), key=key), color="yellow")
    return [key]


def _show_all(settings: list["Shown"], as_json: bool) -> None:
    if as_json:
        show_json([asdict(shown) for shown in settings])
    else:
        rows = [(shown.key, shown.source, _as_text(shown.value)) for shown in settings]
        show_table(rows, if_empty=_ALL_DEFAULT.say(interface_language()))


def _as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def _warn_if_invalid() -> None:
    from wengu.home.config_view import fault_in

    if fault := fault_in(chosen_home()):
        note(_INVALID.say(interface_language(), fault=fault), color="yellow")
