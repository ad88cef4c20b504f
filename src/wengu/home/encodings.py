"""Telling which encoding some bytes are in.

Statistical detectors need a few sentences, and a memory file may hold one word. So the usual legacy
encodings are first compared by how much of the text falls among each one's everyday characters.
"""

import codecs
import re

from wengu.core.errors import UsageError
from wengu.core.patterns import Pattern

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
BYTE_ORDER_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}

# Each standard lists its punctuation and its frequent characters apart from the rare ones.
_EVERYDAY_CODES = {
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1\xa4-\xc5].|\xc6[\x40-\x7e]"),
    "cp932": re.compile(rb"[\x81-\x83\x88-\x98]."),
}
_LEGACY_BY_PREFERENCE = ("gb18030", "cp1252", "cp950", "cp932")
_WESTERN_RUN = Pattern(r"(?<![^\x00-\x7f])[À-ÿœŒ‘’“”–—…€£°©®™«»¿¡•\xa0]{1,2}(?![^\x00-\x7f])")
# What people write with UTF-8's two-byte characters: words of one alphabet, and accents on Latin words.
_ONE_ALPHABET = Pattern(
    r"[\xa0-\xff]+|[\u0386-\u03ce]+|[\u0400-\u045f]+|[\u0531-\u0587]{3,}|[\u05d0-\u05ea]{2,}"
)
_ON_A_LATIN_WORD = Pattern(r"[A-Za-z][\xa0-\u036f]|[\xa0-\u036f][A-Za-z]")
_LONE_CHINESE_WORD = Pattern(r"[\W\d]*[æèëû]+[\W\d]*")  # 忙, 猫, 毛 and 没 in GBK
_SHORT_BYTES = 64
_BYTES_PER_STRAY_ZERO = 16
_CONTROL = Pattern(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096
_CONVINCING_SHARE = 0.6
_ENOUGH_FOR_STATISTICS = 24


def detect(data: bytes) -> tuple[str, bytes]:
    """Return the encoding and the byte order mark, if the data begins with one."""
    for encoding, mark in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding, mark
    if b"\0" in data:
        return "utf-8" if _has_stray_zeros(data) else _unmarked_utf16(data), b""
    if (text := read_as(data, "utf-8")) is not None:
        return "gb18030" if _is_gbk_in_disguise(data, text) else "utf-8", b""
    return "utf-8" if _is_damaged_utf8(data) else _legacy(data), b""


def read_as(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _has_stray_zeros(data: bytes) -> bool:
    """Some exports leave a NUL after a field, in what is otherwise lines of plain text."""
    if data.count(0) * _BYTES_PER_STRAY_ZERO > len(data):
        return False
    text = read_as(data.replace(b"\0", b""), "utf-8") or ""
    return "\n" in text and not _CONTROL.search(text)


def _unmarked_utf16(data: bytes) -> str:
    """Line ends and other ASCII put a zero in the high byte, which shows the byte order."""
    encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    text = read_as(data, encoding)
    if text is None or _CONTROL.search(text) or not ("\n" in text or "\r" in text or text.isascii()):
        raise UsageError("this is binary data, not text")
    return encoding


def _is_gbk_in_disguise(data: bytes, as_utf8: str) -> bool:
    """A word or two of GBK can be valid UTF-8 by chance: 学习 is also "ѧϰ", which nobody writes."""
    if len(data) > _SHORT_BYTES or data.isascii() or max(as_utf8) > "\u07ff":
        return False
    if _everyday_share(read_as(data, "gb18030") or "", "gb18030") < 1:
        return False
    if _LONE_CHINESE_WORD.fullmatch(as_utf8):
        return True
    runs = re.findall(r"[^\x00-\x7f]+", as_utf8)
    return not _ON_A_LATIN_WORD.search(as_utf8) and not all(map(_ONE_ALPHABET.fullmatch, runs))


def _is_damaged_utf8(data: bytes) -> bool:
    """One stray byte must not turn all the rest into another encoding's nonsense."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(_beyond_ascii(text)) - broken >= 4 * broken


def _beyond_ascii(text: str) -> str:
    return re.sub(r"[\x00-\x7f]+", "", text)


def _legacy(data: bytes) -> str:
    if len(_CONTROL.findall(data[:_SAMPLE].decode("latin-1"))) > 1:
        raise UsageError("this is binary data, not text")
    shares = {
        encoding: _everyday_share(text, encoding)
        for encoding in _LEGACY_BY_PREFERENCE
        if (text := read_as(data, encoding)) is not None
    }
    best = max(shares, key=shares.__getitem__, default=None)
    if best is None or shares[best] < _CONVINCING_SHARE:
        best = _by_statistics(data) or best
    if best is None:
        raise UsageError("its encoding is unknown. Save it as UTF-8")
    return best


def _everyday_share(text: str, encoding: str) -> float:
    unusual = _beyond_ascii(text)
    if not unusual:
        return 0
    if encoding == "cp1252":
        return _western_count(text) / len(unusual)
    codes = [character.encode(encoding, "replace") for character in unusual[:_SAMPLE]]
    return sum(bool(_EVERYDAY_CODES[encoding].fullmatch(code)) for code in codes) / len(codes)


def _western_count(text: str) -> int:
    """Accents come singly, or in pairs within a word. A pair that stands alone is one Chinese character."""
    return sum(
        len(run[0])
        for run in _WESTERN_RUN.finditer(text)
        if len(run[0]) == 1 or re.search("[A-Za-z]", text[max(run.start() - 1, 0) : run.end() + 1])
    )


def _by_statistics(data: bytes) -> str | None:
    if len(_beyond_ascii(data.decode("latin-1"))) < _ENOUGH_FOR_STATISTICS:
        return None
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_exclusion=["utf_16_le", "utf_16_be"]).best()
    return match.encoding if match else None
