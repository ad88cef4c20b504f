"""The WeCom channel."""

from wengu.channels.adapters.wecom.adapter import WeCom

__all__ = ["WeCom"]
