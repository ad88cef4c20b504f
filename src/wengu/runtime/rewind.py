"""Taking back the latest turn: its files, and its place in what a model sees. The log keeps it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wengu.core.errors import UsageError
from wengu.core.events import Event, FilesChanged, Learned, Log, Notice, Rewound, ToolFinished, TurnStarted
from wengu.core.frozen import frozen
from wengu.core.language import Language, Phrase
from wengu.core.questions import Ask, Question
from wengu.core.turns import split_turns, standing
from wengu.home.folder import Home
from wengu.home.settings import Settings
from wengu.sandbox.checkpoints.entries import Change
from wengu.sandbox.checkpoints.scanner import Scanner
from wengu.sandbox.checkpoints.store import Checkpoints
from wengu.sandbox.checkpoints.wording import name_files

if TYPE_CHECKING:
    from wengu.sandbox.checkpoints.reverting import Reverted

_TITLE_CHARACTERS = 60

_NOTHING = Phrase("This conversation has no turn to rewind.", "这个对话没有可回退的内容。")
_TURN = Phrase("Rewound: {request}", "已回退：{request}")
_ATTEMPT = Phrase("Rewound the attempt at: {request}", "已回退这次尝试：{request}")
_REMOVED = Phrase("Removed: {files}", "已删除：{files}")
_PUT_BACK = Phrase("Put back as before: {files}", "已恢复原状：{files}")
_KEPT = Phrase("What that overwrote is listed in {manifest}", "被覆盖的内容记录在 {manifest}")
_LEFT = Phrase("Left alone, having been changed since: {files}", "以下文件之后又被改动过，未作处理：{files}")
_FAILED = Phrase("Could not put back: {files}", "无法恢复：{files}")
_GONE = Phrase(
    "Some files were not put back: their checkpoint is gone (see checkpoint_days).",
    "部分文件未能恢复：检查点已不存在（见 checkpoint_days）。",
)
_OFFER = Phrase(
    "Rewind the last attempt first? It changed {files}.", "要先回退上一次尝试吗？它改动了 {files}。"
)
_HOW = Phrase(
    "The last attempt's changes to {files} stay. To take them back after this turn, "
    "use /undo or `wengu sessions rewind` twice.",
    "上一次尝试对 {files} 的改动仍然保留。如需撤销，请在本轮后执行两次 /undo 或 `wengu sessions rewind`。",
)


@frozen
class _Latest:
    """The latest request, with any praise that followed it."""

    position: int
    start: TurnStarted
    changes: list[Change]
    is_whole: bool


class Rewinder:
    def __init__(self, home: Home, settings: Settings) -> None:
        self._store = Checkpoints(home.root)
        self._settings = settings

    def rewind(self, log: Log, *, keeps_request: bool = False, turns: int = 1) -> list[str]:
        """Returns the lines that tell the user, which are logged too."""
        latest = self._latest(log.events, turns)
        if latest is None:
            raise UsageError(_NOTHING.say(self._settings.language or "en"))
        scanner = Scanner(self._store, Path(latest.start.workspace), self._settings.max_checkpoint_mb)
        from wengu.sandbox.checkpoints.reverting import revert

        reverted = revert(latest.changes, self._store, scanner)
        log.emit(Rewound(latest.position, keeps_request, reverted.checkpoint))
        lines = list(self._report(latest, reverted, _ATTEMPT if keeps_request else _TURN))
        for line in lines:
            log.emit(Notice(line))
        return lines

    def take_back(self, log: Log, turns: int) -> None:
        """Before work is done anew: rewind the last attempts at it, if they changed files."""
        latest = self._latest(log.events, turns)
        if latest and latest.changes:
            self.rewind(log, keeps_request=True, turns=turns)

    def originals(self, log: Log, turns: int) -> dict[Path, Path | None]:
        """For each path that the last turns changed, where the file that stood there is kept."""
        latest = self._latest(log.events, turns)
        befores = {change.path: change.before for change in reversed(latest.changes if latest else [])}
        return {
            path: self._store.blobs.path(entry.content) if entry and entry.kind == "file" else None
            for path, entry in befores.items()
        }

    async def offer(self, log: Log, ask: Ask, language: Language) -> None:
        """Before a correction: if the attempt that it corrects changed files, offer to rewind that."""
        latest = self._latest(log.events)
        if latest is None or not latest.changes:
            return
        files = name_files((change.path for change in latest.changes), Path(latest.start.workspace))
        answer = await ask(Question("offer", _OFFER.say(language, files=files)))
        if answer == "yes":
            self.rewind(log, keeps_request=True)
        elif answer is None:
            log.emit(Notice(_HOW.say(language, files=files)))

    def _latest(self, events: Sequence[Event], turns: int = 1) -> _Latest | None:
        events = standing(events)
        for position in reversed(range(len(events))):
            if isinstance(start := events[position], TurnStarted) and not start.is_feedback:
                if turns := turns - 1:
                    continue
                names = [event.checkpoint for event in events[position:] if isinstance(event, FilesChanged)]
                manifests = [self._store.load(name) for name in names]
                changes = [change for manifest in manifests for change in manifest or ()]
                return _Latest(position, start, changes, is_whole=None not in manifests)
        return None

    def _report(self, latest: _Latest, reverted: "Reverted", heading: Phrase) -> Iterator[str]:
        language = self._settings.language_for(latest.start.text)
        workspace = Path(latest.start.workspace)
        yield heading.say(language, request=" ".join(latest.start.text.split())[:_TITLE_CHARACTERS])
        outcomes = {
            _REMOVED: reverted.removed,
            _PUT_BACK: reverted.put_back,
            _LEFT: reverted.changed_since,
            _FAILED: reverted.failed,
        }
        for line, paths in outcomes.items():
            if paths:
                yield line.say(language, files=name_files(paths, workspace))
        if reverted.overwrote_users and reverted.checkpoint:
            yield _KEPT.say(language, manifest=self._store.manifest(reverted.checkpoint))
        if not latest.is_whole:
            yield _GONE.say(language)


def closing_lessons(events: Sequence[Event]) -> Iterator[str]:
    """The journal changes that the conversation has learned since its last request or call, newest first."""
    for turn in reversed(split_turns(events)):
        for event in reversed(turn.events):
            if isinstance(event, ToolFinished):
                return
            if isinstance(event, Learned):
                yield event.change
        if not turn.start.is_feedback:
            return
