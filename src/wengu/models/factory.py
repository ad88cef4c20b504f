"""From settings to a model."""

from functools import partial
from importlib import import_module

from wengu.core.errors import UsageError
from wengu.core.language import Phrase
from wengu.core.model import KnowsWindow, Model, Purpose, Usage
from wengu.home.settings import Settings
from wengu.models.pacing import Clock
from wengu.models.presets import Preset, preset_for
from wengu.models.recovery import Candidate, RecoveringModel
from wengu.models.roles import apply_section, origin_of, settings_for
from wengu.models.tier import tier_for

MAX_KEYS = 100

# By name, since each is imported only when chosen.
_PROTOCOLS = {
    "chat": ("chat_completions", "ChatCompletionsModel"),
    "responses": ("responses", "ResponsesModel"),
    "anthropic": ("anthropic", "AnthropicModel"),
    "bedrock": ("bedrock", "BedrockModel"),
    "ollama": ("ollama", "OllamaModel"),
}
_NO_NAME = Phrase(
    "Set model_name (WENGU_MODEL_NAME) to the model that {server} should run.",
    "请把 model_name（WENGU_MODEL_NAME）设为 {server} 要运行的模型。",
)
_NO_KEY = Phrase(
    "{server} needs a key: set {variable} or api_key (WENGU_API_KEY). For another server, set api_base.",
    "{server} 需要密钥：请设置 {variable} 或 api_key（WENGU_API_KEY）。要用其他服务，请设置 api_base。",
)


def open_model(
    settings: Settings, purpose: Purpose = "main", *, clock: Clock | None = None
) -> RecoveringModel:
    """Check the settings and return their model, without loading it or connecting to it."""
    fallbacks = [apply_section(settings, section) for section in settings.fallback_models]
    candidates = [_candidate(each) for each in (settings_for(settings, purpose), *fallbacks)]
    return RecoveringModel(candidates, clock or Clock())


def _candidate(settings: Settings) -> Candidate:
    preset = preset_for(settings.model_provider, settings.api_base)
    server, price = origin_of(settings), partial(_price, settings)
    if preset.protocol == "embedded":
        from wengu.models.embedded.model import EmbeddedModel

        embedded = EmbeddedModel(settings)
        # It decodes greedily, so a second try would fail as the first did.
        return Candidate([embedded], server, embedded.find_window, _free, 0, settings.max_calls_per_minute)
    if not _name(settings):
        raise UsageError(_NO_NAME.both(server=server))
    keys = keys_for(settings, preset)
    models = [_connect(settings, preset, key) for key in keys]
    window = partial(_find_window, settings, preset, models[0], keys[0])
    return Candidate(models, server, window, price, settings.max_retries, settings.max_calls_per_minute)


def _free(usage: Usage) -> float:
    return 0.0


def _name(settings: Settings) -> str:
    return (settings.model_name or "").strip()


def keys_for(settings: Settings, preset: Preset) -> list[str | None]:
    own = settings.api_key.get_secret_value() if settings.api_key else None
    text = own or next(filter(None, map(settings.variable, preset.key_variables)), "")
    keys: list[str | None] = list(
        dict.fromkeys(filter(None, map(str.strip, text.replace("，", ",").split(","))))
    )
    if len(keys) > MAX_KEYS:
        raise UsageError(f"api_key holds more than {MAX_KEYS} keys.")
    if not keys and preset.key_variables and preset.is_hosted:
        raise UsageError(_NO_KEY.both(server=origin_of(settings), variable=preset.key_variables[0]))
    return keys or [None]


def _connect(settings: Settings, preset: Preset, key: str | None) -> Model:
    from wengu.models.options import ModelOptions

    options = ModelOptions(
        tier=tier_for(_name(settings), settings.model_tier or preset.tier),
        context_window=settings.context_window,
        sees_images=preset.sees_images if settings.sees_images is None else settings.sees_images,
        reasoning=settings.reasoning,
        first_byte_timeout=settings.first_byte_timeout,
        extra_body=settings.extra_body,
        quirks=frozenset(preset.quirks),
    )
    module, class_name = _PROTOCOLS[preset.protocol]
    protocol = getattr(import_module(f"wengu.models.{module}"), class_name)
    model: Model = protocol(_name(settings), preset.base, key, options=options)
    return model


async def _find_window(settings: Settings, preset: Preset, model: Model, key: str | None) -> int | None:
    if settings.context_window:
        return settings.context_window
    if isinstance(model, KnowsWindow):
        return await model.find_window() or preset.window
    if preset.protocol == "bedrock" or (preset.window and preset.key_variables):
        return preset.window  # at the provider's own host, where there is nothing to ask
    from wengu.models.endpoint import Endpoint
    from wengu.models.server_window import ask_window

    route = "/responses" if preset.protocol == "responses" else "/chat/completions"
    return await ask_window(Endpoint.parse(preset.base, route, key), _name(settings)) or preset.window


def _price(settings: Settings, usage: Usage) -> float | None:
    """Only a cap on cost needs the price at once, and the price list is slow to load."""
    if settings.max_cost is None:
        return None
    from wengu.models.prices import cost_of

    return cost_of(_name(settings), origin_of(settings), usage, settings)
