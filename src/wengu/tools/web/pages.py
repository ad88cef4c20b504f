"""What a fetched page or file says, as text for a model."""

import re
import warnings
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin

from wengu.core.errors import ToolError, needs_extra
from wengu.tools.documents.formats import document_lines
from wengu.tools.web.fetching import Reply

MAX_CHARACTERS = 5_000_000
MAX_ELEMENTS = 100_000  # extraction takes about 3 KB of memory for each
NEEDS_EXTRA = needs_extra("This tool", "web")

_MAX_LINKS = 200
_NO_TEXT = "The page has no text to read. If it needs JavaScript, open it in the browser."
_DOCUMENT_SIGNATURES = (b"%PDF-", b"PK\x03\x04")
_LOOKS_LIKE_HTML = re.compile(r"\s*<(?:!doctype html|html|head|body)", re.IGNORECASE)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")


def readable(reply: Reply) -> str:
    if reply.body.startswith(_DOCUMENT_SIGNATURES):
        return _document(reply.body)
    if reply.media_type.startswith(("image/", "audio/", "video/", "font/")) and "xml" not in reply.media_type:
        raise ToolError(f"The answer ({reply.media_type[:80]}) is not text.")
    text = reply.text
    if "html" in reply.media_type or (not reply.media_type and _LOOKS_LIKE_HTML.match(text)):
        return _markdown(text, str(reply.url.copy_with(userinfo=b"")))
    return text or "The answer is empty."


def _document(body: bytes) -> str:
    with TemporaryDirectory() as folder:
        file = Path(folder, "download")
        file.write_bytes(body)
        text = ""
        try:
            with closing(line for line in document_lines(file)) as lines:
                for line in lines:
                    text += line
                    if len(text) > MAX_CHARACTERS:
                        return f"{text[:MAX_CHARACTERS]}\n(Cut at {MAX_CHARACTERS:,} characters.)"
        except ToolError as error:
            raise ToolError(str(error).replace(str(file), "the download")) from None
    return text


def _markdown(html: str, url: str) -> str:
    if len(html) > MAX_CHARACTERS:
        raise ToolError(f"The page's HTML is longer than the limit of {MAX_CHARACTERS:,} characters.")
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")  # for its downloader, which is not used
    try:
        import trafilatura
    except ImportError:
        raise ToolError(NEEDS_EXTRA) from None
    html = _XML_DECLARATION.sub("", html)
    # The library takes a fragment for something other than HTML.
    tree = trafilatura.load_html(html if _LOOKS_LIKE_HTML.match(html) else f"<html>{html}</html>")
    if tree is None:
        raise ToolError(_NO_TEXT)
    if tree.xpath("count(//*)") > MAX_ELEMENTS:
        raise ToolError(f"The page has more than the limit of {MAX_ELEMENTS:,} elements.")
    title, links = " ".join((tree.findtext(".//title") or "").split()), _resolve_links(tree, url)
    text = trafilatura.extract(tree, output_format="markdown", include_links=True, favor_recall=True) or ""
    if links and "](" not in text:  # on an index page, it drops them all as navigation
        text = "\n".join([text, "", "Links:", *links[:_MAX_LINKS]]).strip()
    if not text:
        raise ToolError(_NO_TEXT)
    return f"Title: {title}\nURL: {url}\n\n{text}" if title else f"URL: {url}\n\n{text}"


def _resolve_links(tree: Any, url: str) -> list[str]:
    """Make each link absolute in place, which the library gets wrong, and list them as Markdown."""
    base, listed = _absolute(url, tree.xpath("string(//base/@href)")), {}
    for link in tree.iterfind(".//a[@href]"):
        target = _absolute(base, link.get("href"))
        link.set("href", target)
        if target.startswith("http") and (label := " ".join(link.text_content().split())):
            listed[target] = f"- [{label}]({target})"
    return list(listed.values())


def _absolute(base: str, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base, link.strip())
    return base
