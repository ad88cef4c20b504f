"""One home on two machines."""

import asyncio
import shutil
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agents import write_file
from tests.support.cluster import memories, remember, tables_holding
from tests.support.traces import git, places_of
from wengu.home.database import LostLockError
from wengu.home.postgres.database import PostgresDatabase
from wengu.memory.purge import tables


def checkout(service, user):
    return service.root / "checkouts" / user.id


def stored_objects(service):
    return b"".join(
        zlib.decompress(data) for (data,) in service.database.query("SELECT data FROM home_objects")
    )


def test_a_change_and_its_undoing_reach_the_other_machine(east, west, ada):
    remember(east, ada, "I live in Lisbon")
    remember(west, ada, "I drink oolong")
    assert memories(east, ada) == ["I drink oolong", "I live in Lisbon"]

    with east.agent(ada) as agent:
        agent.journal.undo()
        log, mask = agent.journal.log(), agent.kit.secrets.mask(f"sk-ant-api03-{'a1B2c3D4' * 8}")

    assert memories(west, ada) == ["I live in Lisbon"]
    with west.agent(ada) as agent:
        assert agent.journal.log() == log
        assert agent.kit.secrets.mask(f"sk-ant-api03-{'a1B2c3D4' * 8}") == mask
    assert git(checkout(west, ada), "status", "--porcelain") == b""


def test_a_checkout_can_be_thrown_away(cluster, ada):
    with cluster.machine("north") as north:
        remember(north, ada, "I live in Lisbon")
    shutil.rmtree(north.root)

    assert memories(cluster.machine("north"), ada) == ["I live in Lisbon"]


def test_a_fresh_checkout_costs_one_query(east, ada, monkeypatch):
    remember(east, ada, "I live in Lisbon")
    asked, query = [], PostgresDatabase.query
    with east.agent(ada) as agent, monkeypatch.context() as patch:
        patch.setattr(PostgresDatabase, "query", lambda *call: asked.append(call[1]) or query(*call))
        agent.journal.refresh()

    assert asked == ["SELECT head, era FROM home_heads WHERE owner = ?"]


def test_machines_that_race_lose_nothing(east, west, ada):
    def write(service, side):
        with service.agent(ada) as agent:
            for number in range(4):
                with agent.journal.change("Add a line", kind="test") as edit:
                    edit.update("profile.md", lambda old, line=f"{side}{number}\n": old + line.encode())

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, (east, west), "ew"))

    for service in (east, west):
        with service.agent(ada) as agent:
            lines = (agent.journal.root / "profile.md").read_text().split()
        assert sorted(lines) == [f"{side}{number}" for side in "ew" for number in range(4)]


@pytest.mark.parametrize("has_fence", [True, False], ids=["by its lease", "by the swap alone"])
def test_a_worker_that_stalled_is_refused_and_then_catches_up(east, west, ada, has_fence, monkeypatch):
    if not has_fence:
        monkeypatch.setattr("wengu.home.postgres.leases.Fence.require_held", lambda *_: None)
    remember(east, ada, "I live in Lisbon")

    def stall_while_west_takes_over():
        west.database.query("DELETE FROM leases")
        remember(west, ada, "I drink oolong")

    with east.agent(ada) as agent, ThreadPoolExecutor() as elsewhere:
        with pytest.raises(LostLockError), agent.journal.change("Stale", kind="test") as edit:  # noqa: PT012
            elsewhere.submit(stall_while_west_takes_over).result()
            edit.write("profile.md", b"stale")
        assert not (agent.journal.root / "profile.md").exists()

    remember(east, ada, "I play the cello")
    assert memories(west, ada) == ["I drink oolong", "I live in Lisbon", "I play the cello"]
    assert b"stale" not in stored_objects(west).lower()


def test_a_tool_cannot_make_a_change_that_would_be_lost(cluster, ada):
    path = cluster.folder / "north/checkouts" / ada.id / "skills/mine/SKILL.md"
    north = cluster.machine("north", [write_file(str(path), "Mine."), "Done."])
    with north.agent(ada) as agent:
        agent.run("Write it")
        assert "would be lost" in str(agent.model.requests[-1].messages[-1])
    assert not path.exists()


def test_a_purge_reaches_the_database_and_every_checkout(cluster, east, west, ada):
    idle, bob = cluster.machine("idle"), east.users.add("bob")
    remember(east, ada, "I live in Lisbon")
    remember(east, bob, "My pet is called Rex")
    with east.agent(ada) as agent:
        agent.run("Remember that my code word is PLUM-71.", session="chat")
        [entry] = agent.memory.search("code word", 1)
    for service in (west, idle):
        with service.agent(ada) as agent:
            assert agent.sessions.search("PLUM-71")
    assert b"PLUM" in stored_objects(east)

    with east.agent(ada) as agent:
        agent.memory.forget(entry.id, purge=True)

    assert tables_holding(east, "PLUM") == []
    assert b"PLUM" not in stored_objects(east)
    with west.agent(ada) as agent:
        assert "PLUM" not in str([agent.sessions.search("code word"), agent.memory.search("code word")])
    idle.homes.sweep()
    assert [places_of("PLUM", checkout(service, ada)) for service in (east, west, idle)] == [[]] * 3
    assert (memories(west, ada), memories(west, bob)) == (["I live in Lisbon"], ["My pet is called Rex"])


def test_another_machine_finishes_a_purge_that_was_cut_off(east, west, ada, monkeypatch):
    with east.agent(ada) as agent, monkeypatch.context() as patch:
        agent.run("Remember that my code word is PLUM-71.")
        [entry] = agent.memory.list()
        patch.setattr(tables, "redact_events", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            agent.memory.forget(entry.id, purge=True)

    with west.agent(ada) as agent:
        agent.memory.forget(entry.id, purge=True)

    assert tables_holding(west, "PLUM") == []


def test_removing_a_user_removes_their_rows_and_folders(east, west, ada):
    bob = east.users.add("bob")
    for user in (ada, bob):
        with west.agent(user) as agent:
            agent.run("Remember that I live in Lisbon.")
    workspace = west.homes.workspace(ada)

    east.users.remove("ada")

    assert tables_holding(east, ada.id) == []
    assert not workspace.exists()
    west.homes.open(ada).close()  # as a worker might that had not yet heard
    west.homes.sweep()
    assert tables_holding(east, ada.id) == []
    assert not checkout(west, ada).exists()
    assert len(memories(west, bob)) == 1
    assert memories(west, east.users.add("ada")) == []


def test_a_worker_runs_what_another_machine_accepted(cluster, east, ada):
    worker = cluster.machine("worker", [write_file("notes.txt", "Lisbon"), "First.", "Second."])
    texts = ("Remember that I live in Lisbon.", "And now?")
    runs = [east.runs.submit(ada, text, conversation="chat") for text in texts]

    with worker.working():
        ended = [asyncio.run(asyncio.wait_for(east.runs.wait(ada, run.id), 120)) for run in runs]

    assert [run.output for run in ended] == ["First.", "Second."]
    assert "Lisbon" in memories(east, ada)[0]
    assert (east.homes.workspace(ada) / "notes.txt").read_text() == "Lisbon"
