"""What an agent takes as a message, and as a workspace."""

from pathlib import Path

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.tools.kit import Kit
from wengu.tools.permissions.screen import screen

MAX_MESSAGE_CHARACTERS = 1_000_000
_EMPTY = Phrase("The message is empty.", "消息是空的。")


def admit(text: str, kit: Kit) -> str:
    if not isinstance(text, str):
        raise UsageError(f"A message must be a string, not {type(text).__name__}.")
    if not text.strip():
        raise UsageError(_EMPTY.both())
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise UsageError(f"A message holds at most {MAX_MESSAGE_CHARACTERS:,} characters. Put it in a file.")
    screen(text, kit.settings.permissions.screen, kit.settings.language_for(text))
    return kit.secrets.mask(text)


def existing_folder(workspace: str | Path | None) -> Path:
    try:
        folder = Path(workspace or ".").expanduser().resolve(strict=True)
    except OSError as error:
        raise UsageError(f"Cannot use the workspace {workspace or '.'}: {error.strerror}.") from error
    if not folder.is_dir():
        raise UsageError(f"The workspace {folder} is not a folder.")
    return folder
