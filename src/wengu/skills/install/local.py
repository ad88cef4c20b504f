"""Reading a folder, a SKILL.md, a zip or a tar archive."""

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from wengu.core.errors import UsageError
from wengu.home.archives import CrowdedArchiveError, open_archive
from wengu.skills.folders import SKILL_FILE
from wengu.skills.install.bundle import MAX_FILES, MAX_TOTAL_BYTES, Bundle

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
)
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # with others, one read may unpack to any size
_UTF8_NAMES = 0x800


def read_local(path: Path) -> Bundle:
    bundle = Bundle()
    try:
        if path.is_dir():
            _add_folder(bundle, path, path)
        elif not path.is_file():
            raise UsageError(f"There is no folder or file {path}. A git URL starts with https://.")
        elif path.suffix.lower() == ".md":
            bundle.add(SKILL_FILE, path.stat().st_size, partial(_open, path))
        elif path.stat().st_size > MAX_TOTAL_BYTES:
            raise _too_large(path)
        elif zipfile.is_zipfile(path) and not _is_plain_tar(path):
            _add_zip(bundle, path)
        else:
            _add_tar(bundle, path)
    except CrowdedArchiveError as error:
        raise UsageError(f"Refused {path}: {error}. Add one skill's folder.") from error
    except _DAMAGE as error:
        raise UsageError(f"{path} is not a SKILL.md, nor a whole, unencrypted zip or tar archive.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename or path}: {error.strerror or error}.") from error
    return bundle


def _add_folder(bundle: Bundle, root: Path, folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        name, found = path.relative_to(root).as_posix(), path.lstat()
        if stat.S_ISREG(found.st_mode):
            bundle.add(name, found.st_size, partial(_open, path), found.st_mode)
        elif not stat.S_ISDIR(found.st_mode):
            bundle.add_link(name)
        elif bundle.admit(name):
            _add_folder(bundle, root, path)


def _add_zip(bundle: Bundle, path: Path) -> None:
    with open_archive(path, MAX_FILES) as archive:
        for member in archive.infolist():
            name, mode = _zip_name(member), member.external_attr >> 16
            if member.compress_type not in _BOUNDED_METHODS:
                raise UsageError(f"Refused: {name} has an unusual compression. Unpack it and add the folder.")
            if name.endswith("/"):
                bundle.admit(name)
            elif stat.S_IFMT(mode) in (0, stat.S_IFREG):
                bundle.add(name, member.file_size, partial(archive.open, member), mode)
            else:
                bundle.add_link(name)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Chinese Windows writes GBK."""
    if not member.flag_bits & _UTF8_NAMES:
        for encoding in ("utf-8", "gb18030"):
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename


def _is_plain_tar(path: Path) -> bool:
    """One that ends with a zip inside it looks like a zip."""
    with path.open("rb") as file:
        return file.read(262).endswith(b"ustar")


def _add_tar(bundle: Bundle, path: Path) -> None:
    """Unpacked within the limit first, since a tar's own headers can be of any size."""
    with path.open("rb") as file:
        opener = _COMPRESSIONS.get(file.read(2), open)
    with opener(path, "rb") as file:
        data = file.read(MAX_TOTAL_BYTES + 1)
    if len(data) > MAX_TOTAL_BYTES:
        raise _too_large(path)
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in archive:
            if member.isfile():
                content = cast("Callable[[], IO[bytes]]", partial(archive.extractfile, member))
                bundle.add(member.name, member.size, content, member.mode)
            elif member.isdir():
                bundle.admit(member.name)
            else:
                bundle.add_link(member.name)


def _too_large(path: Path) -> UsageError:
    return UsageError(f"Refused: {path} unpacks to more than {MAX_TOTAL_BYTES // 10**6} MB.")


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
