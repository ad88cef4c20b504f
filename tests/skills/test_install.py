import io
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from wsgiref.simple_server import make_server

import pytest
from dulwich import porcelain
from dulwich.server import DictBackend
from dulwich.web import WSGIRequestHandlerLogger, WSGIServerLogger, make_wsgi_chain
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agents import scripted_agent
from tests.support.command import Terminal, wengu
from tests.support.skill_files import RECIPE, put, skill_text
from wengu import ToolCall
from wengu.core.errors import UsageError
from wengu.skills.install.package import inspect_source
from wengu.skills.store import SkillStore

FILES = {
    "pack/double/SKILL.md": skill_text("double", more="metadata:\n  status: proven\n  checksum: x\n"),
    "pack/double/recipe.yaml": RECIPE,
    "pack/double/scripts/setup.sh": "touch ran",
    "pack/deep/notes/skill.md": skill_text("My Notes"),
}
AUTHOR = {"author": b"Test <test@example.com>", "committer": b"Test <test@example.com>"}


def zipped(folder, files):
    with zipfile.ZipFile(folder / "pack.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return folder / "pack.zip"


def tarred(folder, files):
    """None is a link."""
    with tarfile.open(folder / "pack.tgz", "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(text or ""), tarfile.SYMTYPE if text is None else tarfile.REGTYPE
            archive.addfile(member, io.BytesIO((text or "").encode()))
    return folder / "pack.tgz"


def committed(folder, files):
    porcelain.init(put(folder, files)).close()
    porcelain.add(folder)
    porcelain.commit(folder, b"Add", **AUTHOR)
    return folder.as_uri()


@contextmanager
def served(folder):
    with porcelain.open_repo_closing(folder) as repository:
        app = make_wsgi_chain(DictBackend({"/me/pack": repository}))
        with make_server("127.0.0.1", 0, app, WSGIServerLogger, WSGIRequestHandlerLogger) as server:
            threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
            yield f"http://ada:secret@127.0.0.1:{server.server_port}/me/pack"
            server.shutdown()


@pytest.mark.parametrize("packed", [put, zipped, tarred, committed])
def test_skills_are_added_as_the_users_own_in_one_change(home, tmp_path, packed):
    store = SkillStore(home)

    added = store.add(packed(tmp_path, FILES))

    assert [(skill.name, skill.status) for skill in added] == [("double", "active"), ("my-notes", "active")]
    assert (added[0].path / "scripts/setup.sh").read_text() == "touch ran"
    home.journal.undo()
    assert store.list() == []


def test_a_subfolder_at_a_ref_comes_over_http(home, tmp_path):
    committed(tmp_path, FILES)
    porcelain.tag_create(tmp_path, "v1", annotated=True, message=b"One", author=AUTHOR["author"])
    put(tmp_path, {"pack/double/SKILL.md": skill_text("double", "Newer.")})
    porcelain.commit(tmp_path, b"Change", all=True, **AUTHOR)

    with served(tmp_path) as url:
        [skill] = SkillStore(home).add(f"{url}/tree/v1/pack/double")
        assert inspect_source(url, subfolder="pack/double").packages[0].skill.description == "Newer."
        for wrong in ({"ref": "v2"}, {"subfolder": "none"}):
            with pytest.raises(UsageError, match="has no"):
                inspect_source(url, **wrong)
        with pytest.raises(UsageError, match="not a git repository"):
            inspect_source(f"{url}-other".replace("/me/", "/you/"))

    assert skill.description == "Does a thing."
    assert "secret" not in (skill.path / ".source").read_text()


@pytest.mark.parametrize(
    ("packed", "more", "reason"),
    [
        (zipped, {"../out": "x"}, "not a plain path"),
        (zipped, {"a\\..\\..\\out": "x"}, "not a plain path"),
        (tarred, {"/out": "x"}, "not a plain path"),
        (tarred, {"a/link": None}, "is a link"),
        (zipped, {"a/big": bytes(17 * 2**20)}, "larger than the limit"),
        (zipped, dict.fromkeys(map(str, range(10_001)), ""), "limit of 10,000 entries"),
        (zipped, {"a/" * 30 + "x": "x"}, "folders deep"),
        (zipped, {"a/x": "x", "a/X/y": "y"}, "same name"),
    ],
)
def test_an_unsafe_archive_is_refused_whole(home, tmp_path, packed, more, reason):
    with pytest.raises(UsageError, match=reason):
        SkillStore(home).add(packed(tmp_path, {"a/SKILL.md": skill_text("a")} | more))
    assert not (home.root / "skills").exists()


@given(packed=st.sampled_from([zipped, tarred]), end=st.integers(0, 150))
def test_a_cut_off_archive_is_refused_plainly(tmp_path, packed, end):
    path = packed(tmp_path, FILES)
    path.write_bytes(path.read_bytes()[:end])

    with pytest.raises(UsageError):
        inspect_source(path)


def test_nothing_is_replaced_unasked(home, tmp_path):
    mine = put(home.root / "skills/work/a", {"SKILL.md": skill_text("a", "Mine."), "old.txt": "x"})
    source = put(tmp_path, {"SKILL.md": skill_text("a", "Theirs.")}) / "SKILL.md"
    store = SkillStore(home)

    with pytest.raises(UsageError, match="--replace"):
        store.add(source)
    assert store.add(source, replace=True)[0].description == "Theirs."
    assert not (mine / "old.txt").exists()
    home.journal.undo()
    assert (store.get("a").description, (mine / "old.txt").read_text()) == ("Mine.", "x")


def test_a_recipe_from_outside_runs_unasked_only_once_accepted(tmp_path):
    source = put(tmp_path / "source", FILES)
    with scripted_agent(tmp_path, ["By myself."], auto_approve=True) as agent:
        agent.skills.add(source)
        assert agent.run("Double 4").skills == []
    with scripted_agent(tmp_path, ask=lambda question: True) as agent:
        assert agent.run("Double 4").output == "8"
    with scripted_agent(tmp_path) as agent:
        assert agent.run("Double 5").output == "10"
        put(source, {"pack/double/recipe.yaml": RECIPE.replace("2 *", "3 *")})
        assert agent.skills.add(source, replace=True)[0].is_unvetted


def test_a_model_cannot_run_a_recipe_from_outside_until_the_user_accepts_it(tmp_path):
    script = [ToolCall("use_skill", {"name": "double", "values": {}}), "I may not."]
    with scripted_agent(tmp_path, script, auto_approve=True) as agent:
        agent.skills.add(put(tmp_path / "source", FILES))
        assert agent.run("Double 4").skills == []
        assert "wengu skills accept double" in agent.model.requests[-1].messages[-1].results[0].text

        agent.skills.accept("double")

        assert agent.run("Double 4").output == "8"


def test_the_command_shows_the_contents_and_asks_only_at_a_terminal(tmp_path):
    source = str(put(tmp_path, FILES))
    with Terminal("skills", "add", source) as terminal:
        terminal.expect("Add my-notes, double?")
        terminal.type("n\r")
        assert terminal.wait() == 1

    done = wengu("skills", "add", source)

    assert done.status == 0
    assert "Scripts: scripts/setup.sh" in done.stdout
    assert "2 * {{n}}" in done.stdout
    assert "calls itself 'My Notes'" in done.stderr
