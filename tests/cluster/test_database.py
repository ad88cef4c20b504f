"""Statements, transactions and the log, on PostgreSQL."""

import pytest

from wengu.core.errors import StorageError
from wengu.core.events import Notice
from wengu.home.database import LostLockError
from wengu.sessions.conversation import Conversation


def chat(service):
    return Conversation(service.database.for_owner("ada"), "ada", "chat")


def test_a_connection_takes_any_number_of_statements_with_values_of_any_size(east):
    with east.database.transaction() as execute:
        for number in range(300):
            for value in (1, 2**40, None):
                assert execute(f"SELECT {number}, ?::bigint", (value,)) == [(number, value)]


def test_a_transaction_that_loses_its_connection_writes_nothing(east, west):
    def write_and_be_cut_off():
        with east.database.transaction() as execute:
            [(backend,)] = execute("INSERT INTO roster VALUES ('a', 'b', 0) RETURNING pg_backend_pid()")
            west.database.query("SELECT pg_terminate_backend(?, 60000)", (backend,))

    with pytest.raises(StorageError, match="Check that the server is running"):
        write_and_be_cut_off()

    assert east.database.query("SELECT id FROM roster") == []


def test_two_writers_keep_one_order_until_a_lease_is_lost(east, west):
    here, there = chat(east), chat(west)
    with here.exclusive():
        for log, text in ((here, "one"), (there, "two"), (there, "three"), (here, "four")):
            log.emit(Notice(text))
        west.database.query("DELETE FROM leases")
        with pytest.raises(LostLockError):
            here.emit(Notice("stale"))

    assert here.events == chat(west).events == [Notice(text) for text in ("one", "two", "three", "four")]
