import pytest

from wengu.core.errors import UsageError
from wengu.evals.prompt_folder import read_prompts
from wengu.prompts import load_prompt


@pytest.mark.parametrize(("plain", "saved"), [("\n", " \r\n"), (" ", "\xa0")], ids=["line ends", "spaces"])
def test_a_prompt_reads_the_same_as_an_editor_or_a_web_page_left_it(tmp_path, plain, saved):
    own = load_prompt("context")
    source = f"<!-- version: {own.version} -->\n{own.text}\n"
    (tmp_path / "Context.MD").write_bytes(source.replace(plain, saved).encode("utf-16"))

    assert read_prompts(tmp_path) == {"context": own}


def test_an_empty_file_is_no_prompt(tmp_path):
    (tmp_path / "system.md").touch()
    with pytest.raises(UsageError, match=r"system\.md is empty"):
        read_prompts(tmp_path)
