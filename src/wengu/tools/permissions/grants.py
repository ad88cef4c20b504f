"""What the user has allowed for good. It is kept in the database, which no tool may open."""

import hashlib
import json
from dataclasses import field
from pathlib import Path
from typing import Literal, get_args
from urllib.parse import urlsplit

from wengu.core.errors import ToolError, UsageError
from wengu.core.frozen import frozen
from wengu.home.database import Database
from wengu.tools.paths import resolve

Kind = Literal["command", "network", "write", "read", "destination"]
"""One exact command; the same with the network on; writing or reading one file; sending to one place."""

MAX_SUBJECT_CHARACTERS = 1_000_000


@frozen
class Grant:
    kind: Kind
    subject: str
    workspace: str = ""
    """Where a command may run. The other kinds hold in every workspace."""
    id: str = field(init=False)

    def __post_init__(self) -> None:
        key = json.dumps([self.kind, self.subject, self.workspace])
        object.__setattr__(self, "id", hashlib.sha256(key.encode()).hexdigest()[:12])


class Grants:
    def __init__(self, database: Database, workspace: Path) -> None:
        self._database = database
        self._workspace = workspace

    def list(self) -> list[Grant]:
        rows = self._database.query(
            "SELECT body FROM grants WHERE owner = ? ORDER BY body", (self._database.owner,)
        )
        return [Grant(*json.loads(body)) for (body,) in rows]

    def allow(self, kind: Kind, subject: str) -> Grant:
        """Grant ahead of time what an answer of "always" would."""
        if kind not in get_args(Kind):
            raise UsageError(f"A grant's kind is one of {', '.join(get_args(Kind))}, not {kind!r}.")
        if not subject.strip() or len(subject) > MAX_SUBJECT_CHARACTERS:
            raise UsageError(f"Say what to allow, in at most {MAX_SUBJECT_CHARACTERS:,} characters.")
        try:
            grant = grant_for(kind, subject, self._workspace)
        except ToolError as error:
            raise UsageError(f"Cannot allow that: {error}") from error
        self.add(grant)
        return grant

    def add(self, grant: Grant) -> None:
        body = json.dumps([grant.kind, grant.subject, grant.workspace])
        with self._database.transaction() as execute:
            sql = "INSERT INTO grants (owner, id, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            execute(sql, (self._database.owner, grant.id, body))

    def revoke(self, id: str) -> Grant:
        grant = next((each for each in self.list() if each.id == id.strip().lower()), None)
        if grant is None:
            raise UsageError(f"There is no grant {id!r}. See `wengu permissions list`.")
        with self._database.transaction() as execute:
            execute("DELETE FROM grants WHERE owner = ? AND id = ?", (self._database.owner, grant.id))
        return grant

    def __contains__(self, grant: Grant) -> bool:
        rows = self._database.query(
            "SELECT body FROM grants WHERE owner = ? AND id = ?", (self._database.owner, grant.id)
        )
        return any(Grant(*json.loads(body)) == grant for (body,) in rows)


def grant_for(kind: Kind, subject: str, workspace: Path) -> Grant:
    if kind == "destination":
        return Grant(kind, site(subject))
    if kind in ("write", "read"):
        return Grant(kind, str(resolve(subject, workspace)))
    return Grant(kind, subject.strip(), str(workspace))


def site(destination: str) -> str:
    """A URL's host and port. A service's name, or a URL that parsers could disagree on, stands whole."""
    destination = destination.strip()
    try:
        host = urlsplit(destination).netloc
    except ValueError:
        return destination
    return destination if set(host) & set("@\\") else (host or destination).lower()
