"""Making a job, with no more permission than the user has granted by now."""

from collections.abc import Sequence

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.core.text import abridged_line
from wengu.home.sections.permissions import FORBIDDEN_COMMANDS, Rule
from wengu.home.zones import named_or_local, zone_named
from wengu.schedules.job import Job, Kind, Permissions
from wengu.tools.kit import Kit
from wengu.tools.permissions.grants import Grants
from wengu.tools.permissions.screen import screen

MAX_TASK_CHARACTERS = 10_000
MAX_NAME_CHARACTERS = 60

_EMPTY = Phrase("The task is empty.", "任务内容为空。")
_TOO_LONG = Phrase(
    "A job's task holds at most {most:,} characters. Put it in a file.",
    "任务内容最多 {most:,} 个字符。请把它写进文件。",
)


def draft_job(kit: Kit, kind: Kind, when: str, text: str, *, name: str = "", zone: str = "") -> Job:
    """Checked, but not stored. `zone` defaults to that of the settings, then the machine's."""
    language = kit.settings.language_for(f"{when} {text}")
    in_zone = zone_named(zone, language) if zone else named_or_local(kit.settings.timezone)
    from wengu.schedules.parsing import parse_schedule

    schedule = parse_schedule(when, in_zone, language)
    text = checked_text(kit, text)
    if not text and kind != "skill":
        raise UsageError(_EMPTY.say(language))
    return Job(
        name=short_name(checked_text(kit, name) or text),
        kind=kind,
        text=text,
        schedule=schedule,
        workspace=kit.workspace,
        permissions=granted(kit),
    )


def checked_text(kit: Kit, text: str) -> str:
    language = kit.settings.language_for(text)
    if len(text) > MAX_TASK_CHARACTERS:
        raise UsageError(_TOO_LONG.say(language, most=MAX_TASK_CHARACTERS))
    screen(text, kit.settings.permissions.screen, language)
    return kit.secrets.mask(text.encode(errors="replace").decode()).strip()


def short_name(text: str) -> str:
    return abridged_line(text, MAX_NAME_CHARACTERS)


def granted(kit: Kit, also: Sequence[Rule] = (), *, approves_all: bool = False) -> Permissions:
    """The standing rules and grants. A `--yes` was for one run, so it is not among them."""
    rules = kit.settings.permissions
    stored = (grant.id for grant in Grants(kit.home.database, kit.workspace).list())
    return Permissions(
        allow=(*rules.allow, *also),
        approves_all=approves_all,
        grants=tuple(each for each in stored if rules.only_grants is None or each in rules.only_grants),
        deny=rules.deny,
        ask=rules.ask,
        forbidden_commands=tuple(each for each in rules.forbidden_commands if each not in FORBIDDEN_COMMANDS),
        tools=kit.settings.allowed_tools,
    )
