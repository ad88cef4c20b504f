import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from wengu.core.errors import UsageError
from wengu.home.config import load_as, load_settings


def test_each_source_outranks_the_one_before(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text("max_steps = 1")
    assert load_settings(tmp_path, {}).max_steps == 1
    (tmp_path / ".env").write_text("WENGU_MAX_STEPS=2")
    assert load_settings(tmp_path, {}).max_steps == 2
    monkeypatch.setenv("WENGU_MAX_STEPS", "3")
    assert load_settings(tmp_path, {"max_steps": None}).max_steps == 3
    assert load_settings(tmp_path, {"max_steps": 4}).max_steps == 4


def test_what_only_the_worker_passes_is_no_setting(tmp_path):
    (tmp_path / "config.toml").write_text("[permissions]\nonly_grants = []")
    with pytest.raises(UsageError, match=r"no setting permissions\.only_grants"):
        load_settings(tmp_path, {})


def test_an_api_base_implies_openai_unless_a_provider_is_given(tmp_path):
    base = {"api_base": "http://127.0.0.1:8000/v1"}
    assert load_settings(tmp_path, base).model_provider == "openai"
    assert load_settings(tmp_path, base | {"model_provider": "local"}).model_provider == "local"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_files_read_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "config.toml").write_bytes('Model_Name = "通义"\r\nLANGUAGE = "ZH"\r\n'.encode(encoding))
    (tmp_path / ".env").write_bytes('# 密码\r\nexport wengu_api_key = "a#b" # 备注\r\n'.encode(encoding))
    settings = load_settings(tmp_path, {})
    assert (settings.model_name, settings.language, settings.api_key.get_secret_value()) == (
        "通义",
        "zh",
        "a#b",
    )
    assert "WENGU_API_KEY" not in map(str.upper, os.environ)


@pytest.mark.parametrize(
    ("name", "line", "advice"),
    [
        ("config.toml", "model_name = hunter2", "Invalid value"),
        ("config.toml", "max_steps = [", "Invalid value"),
        ("config.toml", "max_steps = 0", "max_steps"),
        ("config.toml", "max_step = 3", "Did you mean max_steps"),
        ("config.toml", 'API_KEY = "hunter2"', r"\.env as WENGU_API_KEY"),
        (".env", 'WENGU_API_KEY="hunter2', "NAME=value"),
        (".env", "WENGU_MAX_STEPS=many", "integer"),
        (".env", "WENGU_APIKEY=hunter2", "Did you mean api_key"),
    ],
)
def test_a_mistake_is_named_by_file_and_line(tmp_path, name, line, advice):
    (tmp_path / name).write_text(f"# comment\n{line}\n")
    with pytest.raises(UsageError, match=f"{name}, line 2: .*{advice}") as caught:
        load_settings(tmp_path, {})
    assert "hunter2" not in str(caught.value)


def test_a_bad_variable_is_named_and_an_unrelated_one_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("WENGU_MY_SCRIPT", "1")
    monkeypatch.setenv("WENGU_MEMORY_STRENGTH", "7")
    with pytest.raises(UsageError, match=r"^WENGU_MEMORY_STRENGTH: "):
        load_settings(tmp_path, {})


def test_sections_merge_across_sources_and_lists_are_json(tmp_path, monkeypatch):
    class Bot(BaseModel):
        port: int = 0
        allow: tuple[int, ...] = ()

    class Schema(BaseModel):
        bot: Bot | None = None

    (tmp_path / "config.toml").write_text("[Bot]\nport = 8\n")
    monkeypatch.setenv("WENGU_BOT__ALLOW", "[1, 2]")
    assert load_as(Schema, tmp_path, {}).bot == Bot(port=8, allow=(1, 2))


PIECES = ["max_steps", "WENGU_MAX_STEPS", "language", *"=\"'[]{}.#\\ \n3好"]


@given(st.sampled_from(["config.toml", ".env"]), st.lists(st.sampled_from(PIECES)))
def test_any_file_loads_or_is_named(tmp_path_factory, name, pieces):
    folder = tmp_path_factory.mktemp("home")
    (folder / name).write_text("".join(pieces), encoding="utf-8")
    try:
        load_settings(folder, {})
    except UsageError as error:
        message = str(error)
    else:
        return
    assert f"{name}, line" in message


def test_a_providers_key_may_be_in_the_env_file(tmp_path, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    (tmp_path / ".env").write_text("DEEPSEEK_API_KEY=sk-dummy")
    settings = load_settings(tmp_path, {"api_base": "api.deepseek.com"})
    assert settings.variable("DEEPSEEK_API_KEY") == "sk-dummy"
    assert "sk-dummy" not in repr(settings)


def test_extra_body_keeps_its_keys_as_written(tmp_path):
    (tmp_path / "config.toml").write_text("extra_body = { topK = 5 }\n[judge_model.extra_body.a]\nB = 1")
    settings = load_settings(tmp_path, {})
    assert (settings.extra_body, settings.judge_model.extra_body) == ({"topK": 5}, {"a": {"B": 1}})


def test_a_fallbacks_key_is_refused_in_the_toml_file(tmp_path):
    (tmp_path / "config.toml").write_text('[[fallback_models]]\napi_key = "sk-dummy"')
    with pytest.raises(UsageError, match="is a secret"):
        load_settings(tmp_path, {})
