import hashlib
import json
import os
import struct
import threading
import zipfile
from pathlib import Path

import pytest

from tests.support.agents import read_file, scripted_agent
from tests.support.command import wengu
from tests.support.skill_files import put, put_skills
from wengu.core.errors import StorageError, UsageError, WenguError
from wengu.home.backup.create import create_backup
from wengu.home.backup.restore import restore_backup
from wengu.home.folder import locate_home
from wengu.service.service import Service

KEYS = "OPENAI_API_KEY=dummy-value\n"


@pytest.fixture
def root(tmp_path):
    root = put(locate_home(), {".env": KEYS, "config.toml": "# 设置\n"})
    put_skills(root / "skills", {"tidy": "Tidies."})
    with scripted_agent(tmp_path, ["Hello."]) as agent:
        agent.memory.add("我的猫叫团子")
        agent.run("Hi", session="first")
    return root


def restore(backup, root, answer=True):
    return restore_backup(backup, root, may_replace=lambda _: answer)


def files_in(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_restored_home_has_all_that_was_stored_and_no_keys_or_caches(root, tmp_path):
    made = create_backup(root, tmp_path)
    restore(made.path, tmp_path / "new")

    assert os.name != "posix" or made.path.stat().st_mode & 0o777 == 0o600
    assert not [name for name in made.manifest.files if name.startswith((".env", "cache", "locks"))]
    with scripted_agent(tmp_path, home=tmp_path / "new") as agent:
        assert [entry.text for entry in agent.memory.search("猫")] == ["我的猫叫团子"]
        assert agent.sessions.exists("first")
        assert agent.skills.get("tidy")
        agent.journal.undo()
        assert agent.memory.list() == []


def test_keys_go_in_on_request(root, tmp_path):
    restored = restore(create_backup(root, tmp_path, with_keys=True).path, tmp_path / "new")

    assert restored.manifest.has_keys
    assert (tmp_path / "new/.env").read_text() == KEYS


def test_the_present_key_never_goes_to_another_server_and_no_key_is_lost(root, tmp_path):
    put(root, {"config.toml": 'api_base = "http://127.0.0.1:1/v1"', ".env~": KEYS})
    made = create_backup(root, tmp_path)
    keys = "PREVIOUS_API_KEY=older\nWENGU_API_KEY=newer\n"
    put(root, {".env": keys})
    assert ".env~" not in made.manifest.files
    restore(made.path, root)
    assert (root / ".env").read_text() == keys

    put(root, {"config.toml": 'api_base = "http://127.0.0.1:2/v1"'})
    restore(made.path, root)
    assert (root / ".env").read_text() == "PREVIOUS_API_KEY=older\nPREVIOUS_2_API_KEY=newer\n"


def test_the_old_home_is_replaced_only_with_consent_and_is_kept(root, tmp_path):
    backup = create_backup(root, tmp_path).path
    put(root, {"profile.md": "Later."})

    assert restore(backup, root, answer=False) is None
    assert wengu("restore", str(backup)).status == 2
    assert (root / "profile.md").exists()
    old_home = restore(backup, root).old_home
    assert (old_home / "profile.md").read_text() == "Later."
    assert not (root / "profile.md").exists()
    assert (root / ".env").read_text() == KEYS


def test_a_home_in_use_is_not_replaced(root, tmp_path):
    backup = create_backup(root, tmp_path).path
    with scripted_agent(tmp_path):
        scripted_agent(tmp_path).close()
        with pytest.raises(StorageError, match="Wengu is running"):
            restore(backup, root)


def test_an_interrupted_swap_puts_the_old_home_back(root, tmp_path, monkeypatch):
    backup, rename = create_backup(root, tmp_path).path, Path.rename
    before = files_in(root.parent)

    def interrupted(path, target):
        if path.parent != root.parent:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        restore(backup, root)
    assert files_in(root.parent) == before


def test_a_backup_never_overwrites_a_file(root, tmp_path):
    with pytest.raises(UsageError, match="already exists"):
        create_backup(root, put(tmp_path, {"mine.zip": "mine"}) / "mine.zip")


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_links_are_followed_but_not_in_circles_or_to_keys(root, tmp_path):
    (root / "rules").symlink_to(put(tmp_path / "notes", {"a.md": "- Be brief."}))
    (root / "rules/loop").symlink_to(root)
    (root / "secrets").symlink_to(root / ".env")
    made = create_backup(root, tmp_path)

    assert "rules/a.md" in made.manifest.files
    assert "secrets" not in made.manifest.files
    assert made.skipped == ["rules/loop"]


def holding(name, data=b"x", **stated):
    def change(manifest, entries):
        entries[f"home/{name}"] = data
        manifest["files"][name] = {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()} | stated

    return change


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (holding("config.toml", sha256="0"), "does not match its hash"),
        (holding("state.db", b"nonsense" * 500), "integrity check"),
        *((holding(name), "unsafe") for name in ("../../x", "C:x", "a\\..\\x", "a//x")),
        (holding("a/" * 64 + "a"), "more than 64 deep"),
        (holding("big", size=1 << 50), "at most"),
        (lambda manifest, _: manifest.update(note="," * 2_000_000), "2,000,000 values"),
        (holding("big", bytes(100_000), size=1), "not as its manifest says"),
        (lambda _, entries: entries.pop("home/config.toml"), "not as its manifest says"),
        (lambda _, entries: entries.update(extra=b""), "not as its manifest says"),
        (lambda manifest, _: manifest.pop("files"), "cannot be read"),
        (lambda manifest, _: manifest.update(layout=2, files=0), "Upgrade Wengu"),
        (lambda manifest, _: manifest.update(database_version=999), "Upgrade Wengu"),
    ],
)
def test_a_bad_backup_changes_nothing(tmp_path, change, problem):
    root = put(locate_home(), {"config.toml": ""})
    backup = create_backup(root, tmp_path).path
    with zipfile.ZipFile(backup) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(entries["manifest.json"])
    change(manifest, entries)
    with zipfile.ZipFile(backup, "w") as archive:
        for name, data in (entries | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    before = files_in(root.parent)

    with pytest.raises(WenguError, match=problem):
        restore(backup, root)
    assert files_in(root.parent) == before


def test_no_backup_is_made_whose_manifest_could_not_be_restored(tmp_path, monkeypatch):
    root = put(locate_home(), {"profile.md": "Ada"})
    earlier = create_backup(root, tmp_path / "earlier.zip").path
    monkeypatch.setattr("wengu.home.backup.manifest.MAX_MANIFEST_BYTES", 200)

    with pytest.raises(UsageError, match="at most 200 bytes"):
        create_backup(root, tmp_path / "later.zip")
    with pytest.raises(UsageError, match="at most 200 bytes"):
        restore(earlier, tmp_path / "new")
    assert list(tmp_path.iterdir()) == [earlier]


@pytest.mark.parametrize(
    ("directory", "problem"),
    [(b"PK\x01\x02" * 250_002, "250,001 entries"), (None, "67,108,864 bytes")],
    ids=["count", "size"],
)
def test_a_directory_past_the_limits_is_refused_unparsed_whatever_count_it_states(
    tmp_path, directory, problem
):
    size = len(directory) if directory else 2**26 + 1
    with (backup := tmp_path / "backup.zip").open("wb") as file:
        file.write(directory or b"")
        file.seek(size)
        file.write(struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, size, 0, 0))

    with pytest.raises(UsageError, match=problem):
        restore(backup, tmp_path / "new")


def test_a_backup_with_any_byte_changed_is_refused_or_still_right(tmp_path):
    backup = create_backup(put(locate_home(), {"profile.md": "Ada"}), tmp_path).path
    whole = backup.read_bytes()
    for place in range(0, len(whole), 3):
        backup.write_bytes(whole[:place] + bytes([whole[place] ^ 0x81]) + whole[place + 1 :])
        try:
            restore(backup, tmp_path / str(place))
        except WenguError:
            assert not (tmp_path / str(place)).exists()
        else:
            assert (tmp_path / str(place) / "profile.md").read_text() == "Ada"


def test_other_commands_beside_a_running_agent_lose_no_message(root, tmp_path):
    done, stored = [], []
    commands = [("sessions", "list"), ("backup", str(tmp_path / "live.zip"))]
    others = threading.Thread(target=lambda: done.extend(wengu(*each) for each in commands))
    with scripted_agent(tmp_path, [read_file(str(root / "state.db")), "No."], auto_approve=True) as agent:
        agent.run("Read your database.")
        others.start()
        while others.is_alive():
            stored.append(name := f"talk-{len(stored)}")
            agent.sessions.import_messages([{"session": name, "role": "user", "text": "Hi"}])
            if len(stored) % 5 == 1:
                agent.memory.add(f"Locker {len(stored)} is mine.")
            others.join(0.05)

    assert [each.status for each in done] == [0, 0]
    with scripted_agent(tmp_path) as agent:
        assert all(map(agent.sessions.exists, stored))
        assert agent.kit.home.database.damage() is None
    restore(tmp_path / "live.zip", tmp_path / "new")
    with scripted_agent(tmp_path, home=tmp_path / "new") as agent:
        assert agent.sessions.exists(stored[0])
        assert len(agent.memory.list()) == sum(change.kind == "memory" for change in agent.journal.log())


def test_a_running_services_databases_go_in_as_whole_copies(tmp_path):
    with Service(home=tmp_path / "live") as service:
        ada = service.users.add("ada")
        with service.agent(ada) as agent:
            agent.permissions.allow("command", "echo hello")
            agent.memory.add("I live in Lisbon")
            made = create_backup(service.root, tmp_path / "backup.zip")
    restore_backup(made.path, tmp_path / "restored", may_replace=lambda _: True)

    assert [name for name in made.manifest.files if name.endswith(("-wal", "-shm", ".lock"))] == []
    with Service(home=tmp_path / "restored") as service, service.agent(service.users.get("ada")) as agent:
        assert (len(agent.permissions.list()), len(agent.memory.list())) == (1, 1)
