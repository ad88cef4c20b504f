"""The DingTalk channel."""

from wengu.channels.adapters.dingtalk.adapter import DingTalk

__all__ = ["DingTalk"]
