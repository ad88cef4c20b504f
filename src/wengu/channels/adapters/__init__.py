"""The adapters, each under the name of its platform. One is imported only if it is set up."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from wengu.channels.adapter import Adapter
from wengu.channels.failures import ChannelError
from wengu.core.errors import UsageError, needs_extra
from wengu.home.sections.channels import ChannelSettings
from wengu.home.sources import variable_for

ADAPTERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "telegram": ("Telegram", ("telegram",)),
    "slack": ("Slack", ("slack_sdk", "aiohttp")),
    "feishu": ("Feishu", ("lark_channel",)),
    "dingtalk": ("DingTalk", ("dingtalk_stream",)),
    "wecom": ("WeCom", ("aibot",)),
    "webhook": ("Webhook", ()),
}
"""Each one's class, and the modules that the extra of its name installs."""


def obstacle(name: str, settings: ChannelSettings) -> str | None:
    """Why the channel cannot start, if it cannot."""
    title, modules = ADAPTERS[name]
    if not all(map(find_spec, modules)):
        return needs_extra(title, name)
    if missing := [variable_for(("channels", name, field)) for field in settings.missing]:
        return f"{title} needs {' and '.join(missing)}."
    return None


def adapter_class(name: str, settings: ChannelSettings) -> Callable[[ChannelSettings], Adapter]:
    if problem := obstacle(name, settings):
        raise UsageError(problem)
    title = ADAPTERS[name][0]
    try:
        module = import_module(f"{__name__}.{name}")
    except Exception as fault:  # an SDK at odds with one of its libraries may raise anything
        raise ChannelError(
            f"{title}'s SDK cannot be imported. Install the extra `{name}` again, and restart Wengu. "
            f"{type(fault).__name__}: {fault}"
        ) from fault
    found: Callable[[ChannelSettings], Adapter] = getattr(module, title)
    return found
