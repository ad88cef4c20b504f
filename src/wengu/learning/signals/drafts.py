"""Noticing that the user has edited a file that Wengu wrote, which corrects the task that wrote it."""

import difflib
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from wengu.core import clock
from wengu.core.errors import WenguError
from wengu.core.events import DraftEdited, FilesChanged, ToolStarted
from wengu.core.language import Phrase
from wengu.core.tool import EDITING_TOOLS
from wengu.core.turns import Turn, split_turns
from wengu.home.textfiles import read_text
from wengu.learning.uses import position_of
from wengu.sandbox.checkpoints.blobs import digest_of
from wengu.sandbox.checkpoints.store import Checkpoints
from wengu.sessions.conversation import Conversation
from wengu.skills.lifecycle import Lifecycle
from wengu.tools.kit import Kit

_CHECKPOINTS = 20
_FRESH = timedelta(days=3)
_MAX_BYTES = 200_000
_MAX_DIFF_CHARACTERS = 4000

_NOTICED = Phrase(
    "You edited {file}, which I wrote. That counts as a correction.",
    "你修改了我写的 {file}，已记为一次纠正。",
)


def notice_edits(kit: Kit, current: Conversation | None = None) -> list[str]:
    """Log each new edit in the conversation that wrote the draft. Returns the lines for the user."""
    if kit.home.incognito:
        return []
    store, lines = Checkpoints(kit.home.root), []
    lifecycle = Lifecycle(kit.home, kit.skills, kit.settings.lifecycle)
    for session, checkpoint, path, written in list(_changed_since(kit, store)):
        log = current if current and current.name == session else kit.sessions.open(session)
        turn = _author(log, checkpoint)
        if turn and _is_fresh(kit, session, checkpoint) and (diff := _diff(written, path)):
            position = position_of(turn, log.events)
            log.emit(DraftEdited(position, checkpoint, str(path), kit.secrets.mask(diff)))
            language = kit.settings.language_for(turn.start.text)
            lines.append(_NOTICED.say(language, file=path.name))
            skills = lifecycle.outcomes.rate(session, position, "bad")
            lines += filter(None, (lifecycle.review(name, language) for name in skills))
    return lines


def _changed_since(kit: Kit, store: Checkpoints) -> Iterator[tuple[str, str, Path, Path]]:
    """Each file of Wengu's own that is no longer as it left it, with the copy that it kept."""
    events = list(kit.sessions.newest([FilesChanged, DraftEdited], _CHECKPOINTS))
    outputs = store.outputs() if events else {}
    seen: set[Path] = set()
    for session, event in events:
        if isinstance(event, DraftEdited):
            seen.add(Path(event.path))
        elif isinstance(event, FilesChanged):
            for change in store.load(event.checkpoint) or ():
                own, after = outputs.get(str(change.path), []), change.after
                is_own = (
                    after and after.content in own and (not change.before or change.before.content in own)
                )
                if after and is_own and change.path not in seen and _is_other_than(change.path, own):
                    yield session, event.checkpoint, change.path, store.blobs.path(after.content)
                seen.add(change.path)


def _is_other_than(path: Path, digests: list[str]) -> bool:
    try:
        is_small_file = not path.is_symlink() and path.is_file() and path.stat().st_size <= _MAX_BYTES
        return is_small_file and digest_of(path) not in digests
    except OSError:
        return False


def _author(log: Conversation, checkpoint: str) -> Turn | None:
    """Only what a file tool wrote is a draft: a command's files may be changed by any program."""
    for turn in split_turns(log.events):
        tool = ""
        for event in turn.events:
            if isinstance(event, ToolStarted):
                tool = event.call.name
            elif event == FilesChanged(checkpoint):
                return turn if tool in EDITING_TOOLS and not turn.start.is_test else None
    return None


def _is_fresh(kit: Kit, session: str, checkpoint: str) -> bool:
    """A later edit is the file's own life."""
    records = kit.sessions.records(session)
    return any(r.event == FilesChanged(checkpoint) and clock.now() - r.time <= _FRESH for r in records)


def _diff(written: Path, edited: Path) -> str:
    """Empty if it was only saved in another encoding, or with other line ends."""
    try:
        old, new = (read_text(file, _MAX_BYTES).text.rstrip().splitlines() for file in (written, edited))
    except (WenguError, OSError):
        return ""
    lines = difflib.unified_diff(old, new, "written", "edited", n=1, lineterm="")
    return "\n".join(lines)[:_MAX_DIFF_CHARACTERS]
