"""Telling a document by its content, whatever it is named, and reading it within limits."""

import time
from collections.abc import Iterator
from pathlib import Path

from wengu.core.errors import ToolError
from wengu.home.archives import CrowdedArchiveError, open_archive
from wengu.home.textfiles import with_line_feeds

MAX_DOCUMENT_BYTES = 300_000_000
"""As saved, and also unpacked."""
MAX_SECONDS = 60

_MAX_PARTS = 10_000
_MAX_RATIO = 100  # of unpacked to packed size, once past the size below
_HARMLESS_BYTES = 10_000_000

_PDF, _ZIP, _COMPOUND = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SUFFIXES = frozenset({".pdf", ".docx", ".xlsx", ".xlsm", ".pptx"})


def is_document(file: Path) -> bool:
    return _signature(file).startswith((_PDF, _ZIP, _COMPOUND))


def is_named_as_document(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES


def document_lines(file: Path) -> Iterator[str]:
    """Read only as far as the caller goes."""
    deadline = time.monotonic() + MAX_SECONDS
    try:
        for block in _blocks(file):
            if time.monotonic() > deadline:
                raise ToolError(f"it takes more than {MAX_SECONDS} seconds. Split it, or use execute_code")
            if block is not None:
                yield from (f"{line}\n" for line in with_line_feeds(block).split("\n"))
    except (ToolError, CrowdedArchiveError) as error:
        raise ToolError(f"Cannot read {file}: {error}.") from None
    except Exception as error:  # the parsers meet damage with errors of every type
        cause = f"{type(error).__name__}: {error}"[:200]
        raise ToolError(f"Cannot read {file}: it is damaged ({cause}). Get or save a new copy.") from error


def _signature(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(8)


def _blocks(file: Path) -> Iterator[str | None]:
    """A reader yields None for work that gave no text, so that the time is still checked."""
    if file.stat().st_size > MAX_DOCUMENT_BYTES:
        raise ToolError(f"it is larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes")
    signature = _signature(file)
    if signature.startswith(_COMPOUND):
        raise ToolError(
            "it is encrypted with a password, or in an old Office format (.doc, .xls). "
            "Save it as .docx or .xlsx with no password"
        )
    if signature.startswith(_PDF):
        from wengu.tools.documents.pdf import pages

        return pages(file)
    parts = _checked_parts(file)
    if any(part.startswith("word/") for part in parts):
        from wengu.tools.documents.word import paragraphs

        return paragraphs(file)
    if "xl/workbook.xml" in parts:
        from wengu.tools.documents.workbook import rows

        return rows(file)
    raise ToolError("it is a zip archive, but no Word or Excel file. Unpack or convert it with terminal")


def _checked_parts(file: Path) -> list[str]:
    """`zipfile` never unpacks more than a part's declared size, so these figures can be trusted."""
    with open_archive(file, _MAX_PARTS) as archive:
        parts = archive.infolist()
    size = sum(part.file_size for part in parts)
    markup = [part for part in parts if "/media/" not in part.filename]  # a bitmap may well pack that tightly
    allowed = max(_HARMLESS_BYTES, _MAX_RATIO * sum(part.compress_size for part in markup))
    if size > MAX_DOCUMENT_BYTES or sum(part.file_size for part in markup) > allowed:
        raise ToolError(f"it would unpack to {size:,} bytes, which is over the limit")
    return [part.filename for part in parts]
