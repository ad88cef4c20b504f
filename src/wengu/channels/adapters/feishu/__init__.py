"""The Feishu channel."""

from wengu.channels.adapters.feishu.adapter import Feishu

__all__ = ["Feishu"]
