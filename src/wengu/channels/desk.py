"""What all parts of one channel share: its settings, its tables and its log."""

import logging
import traceback
from collections.abc import Sequence
from urllib.parse import quote

from pydantic import SecretStr

from wengu.channels.failures import CredentialsError
from wengu.channels.identity import Identity
from wengu.channels.pace import Pace
from wengu.channels.records.inbox import InboxTable, Item
from wengu.channels.records.outbox import Content, OutboxTable, Parcel, amendment_of
from wengu.channels.records.places import Places
from wengu.channels.records.rows import id_of
from wengu.core.errors import WenguError
from wengu.core.language import Language
from wengu.home.sources import variable_for
from wengu.service.service import Service
from wengu.service.users import User

_MAX_ERROR_CHARACTERS = 300

_logger = logging.getLogger(__name__)


class Desk:
    def __init__(self, service: Service, name: str, pace: Pace) -> None:
        self.service, self.name, self.pace = service, name, pace
        self.settings = service.settings.channels.configured[name]
        self.max_file_bytes = int(service.settings.channels.max_attachment_mb * 2**20)
        self.inbox, self.outbox = InboxTable(service.database, name), OutboxTable(service.database, name)
        self.places, self.identity = Places(service.database, name), Identity(service, name, self.settings)
        self._last_logged = ""

    def finish(self, item: Item, contents: Sequence[Content] = (), user: User | None = None) -> None:
        """One transaction, so that a message is answered once."""
        with self.inbox.database.transaction():
            for number, content in enumerate(contents):
                parcel_id = amendment_of(content.amends) if content.amends else id_of(item.id, str(number))
                self.outbox.post(Parcel(parcel_id, item.address, content, user.id if user else None))
            self.inbox.finish(item)

    def chosen_language(self, user: User | None) -> Language | None:
        return (user.language if user else None) or self.service.settings.language

    def describe(self, fault: BaseException) -> str:
        """In one line, with none of this channel's secrets."""
        text = str(fault) if isinstance(fault, WenguError) else f"{type(fault).__name__}: {fault}"
        line = " ".join(self._masked(text).split())[:_MAX_ERROR_CHARACTERS]
        line = "".join(filter(str.isprintable, line)) or type(fault).__name__
        if isinstance(fault, CredentialsError):
            variables = (variable_for(("channels", self.name, field)) for field in self.settings.needs)
            return f"{line.rstrip('.')}. Set by {' and '.join(variables)}."
        return line

    def log(self, fault: BaseException) -> None:
        """A fault that repeats is logged once."""
        if (line := self.describe(fault)) != self._last_logged:
            self._last_logged = line
            trace = "" if isinstance(fault, WenguError) else "\n" + "".join(traceback.format_exception(fault))
            _logger.warning("%s: %s%s", self.name, line, self._masked(trace))

    def _masked(self, text: str) -> str:
        for _, value in self.settings:
            if isinstance(value, SecretStr) and (secret := value.get_secret_value().strip()):
                text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text
