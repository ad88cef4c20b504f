"""The settings, under one set of names for arguments, the environment and config.toml."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SecretStr

from wengu.core.language import Language, detect_language
from wengu.home.model_settings import ModelSettings
from wengu.home.sections.browser import BrowserSettings
from wengu.home.sections.channels import ChannelsSettings
from wengu.home.sections.delegation import DelegationSettings, Role, RoleName
from wengu.home.sections.http_apis import HttpApi
from wengu.home.sections.learning import LearningSettings
from wengu.home.sections.lifecycle import LifecycleSettings
from wengu.home.sections.mcp import McpSettings
from wengu.home.sections.permissions import Permissions
from wengu.home.sections.sandbox import SandboxSettings
from wengu.home.sections.service import ServiceSettings
from wengu.home.sections.web import WebSettings
from wengu.home.zones import Zone

_Shared = Annotated[str, Field(pattern=r"^(network|webhook|(mcp|plugin|api):.+)$")]


class Price(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str
    """The model's name."""
    input: float = Field(ge=0)
    """US dollars for a million input tokens."""
    output: float = Field(ge=0)
    """The same for output."""
    cached: float | None = Field(default=None, ge=0)
    """The same for input read from the cache. Unset, it is `input`."""
    cache_write: float | None = Field(default=None, ge=0)
    """The same for input written to the cache. Unset, it is `input`."""


class Tracing(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    enabled: bool = False
    """Whether to send OpenTelemetry traces."""
    endpoint: str | None = Field(default=None, pattern=r"^https?://[^\s/]")
    """An OTLP collector, over HTTP. Unset, it follows `OTEL_EXPORTER_OTLP_ENDPOINT`."""
    content: bool = False
    """Whether spans hold messages, arguments, results and error texts."""


class Settings(ModelSettings):
    summary_model: ModelSettings | None = None
    """The model that compacts long conversations. Unset, it is the main one."""
    learning_model: ModelSettings | None = None
    """The model that words memories, skills and revisions. Unset, it is the main one."""
    judge_model: ModelSettings | None = None
    """The model that judges tasks and grades cases. Unset, it is the main one."""
    vision_model: ModelSettings | None = None
    """The model that looks at images. Unset, it is the main one."""
    image_model: ModelSettings | None = None
    """The model that makes images."""
    fallback_models: tuple[ModelSettings, ...] = Field(default=(), max_length=16)
    """Models to try, in order, when the main one fails."""
    save_prompt_state: bool = True
    """Whether the embedded model saves the state of its fixed prompt to disk."""
    max_context_tokens: int | None = Field(default=None, ge=1024)
    """A cap on the prompt, below the window."""
    timezone: Zone | None = None
    """An IANA name such as `Asia/Shanghai`. Unset, it is the machine's."""
    max_steps: int = Field(default=30, ge=1)
    """Model calls in one task."""
    max_task_tokens: int | None = Field(default=None, ge=1)
    """A cap on the tokens of one task."""
    max_cost: float | None = Field(default=None, gt=0)
    """A cap on the cost of one task, in US dollars."""
    max_tokens_per_step: int | None = Field(default=None, ge=1)
    """Output tokens in one call. Unset, it follows from the model."""
    allowed_tools: tuple[str, ...] | None = None
    """Name patterns, such as `read_*`, of the only tools that an agent gets."""
    max_checkpoint_mb: float = Field(default=1000, gt=0, allow_inf_nan=False)
    """The most that one checkpoint holds. Past it, Wengu asks before each command."""
    checkpoint_days: int = Field(default=14, ge=1)
    """How long a turn's files can be rewound."""
    incognito: bool = False
    """Whether to write nothing of Wengu's own to disk."""
    memory_enabled: bool = True
    """Whether Wengu remembers and recalls."""
    skill_folders: tuple[str, ...] = Field(default=(), max_length=50)
    """More folders of skills, which are only read."""
    episode_days: int = Field(default=90, ge=1)
    """The age at which an episode is summarised or promoted."""
    memory_strength: float = Field(default=0.5, ge=0, le=1)
    """How much is recalled, and how firmly it is put to the model."""
    embedder: Literal["local", "off"] = "local"
    """`off` searches by keywords alone, and downloads no embedding model."""
    language: Language | None = None
    """The language to speak. Unset, it is that of your last message."""
    prices: tuple[Price, ...] = ()
    """Your own prices for models."""
    tracing: Tracing = Tracing()
    """OpenTelemetry traces."""
    learning: LearningSettings = LearningSettings()
    """When background learning runs, and what it may spend."""
    lifecycle: LifecycleSettings = LifecycleSettings()
    """When skills wait for approval, are deprecated or are archived."""
    delegation: DelegationSettings = DelegationSettings()
    """The limits of subagents and teams."""
    agent_roles: dict[RoleName, Role] = Field(default_factory=dict, max_length=50)
    """Specialists for subagents and teams, by name."""
    mcp: McpSettings = McpSettings()
    """Where MCP servers are listed, and how long they have."""
    permissions: Permissions = Permissions()
    """Standing rules for tool calls and messages."""
    confined: bool = False
    """Whether the limits that no approval lifts apply. A service sets it once it has two users."""
    shared: tuple[_Shared, ...] = Field(default=(), max_length=1000)
    """The operator's tools that confined users get, such as `mcp:docs` or `network`."""
    sandbox: SandboxSettings = SandboxSettings()
    """What commands may reach, and their limits."""
    web: WebSettings = WebSettings()
    """Private addresses, the search engine and the webhook."""
    browser: BrowserSettings = BrowserSettings()
    """The headless browser."""
    service: ServiceSettings = ServiceSettings()
    """The limits of `wengu serve` and `wengu worker`."""
    channels: ChannelsSettings = ChannelsSettings()
    """The chat platforms that `wengu serve` answers on."""
    database_url: SecretStr | None = None
    """A PostgreSQL URL, for a service on several machines."""
    http_apis: tuple[HttpApi, ...] = Field(default=(), max_length=500)
    """HTTP requests that become tools."""

    _installation: Path | None = PrivateAttr(default=None)

    @property
    def installation(self) -> Path | None:
        """The folder whose config.toml, .env, mcp.json and tools/ count in place of the home's own."""
        return self._installation

    def from_installation(self, folder: Path | None) -> Self:
        copy = self.model_copy()
        copy._installation = folder
        return copy

    def language_for(self, text: str) -> Language:
        """The language in which to answer this text."""
        return self.language or detect_language(text)

    def offers(self, name: str) -> bool:
        """Whether the agent may use this, as `shared` would name it."""
        return not self.confined or name in self.shared
