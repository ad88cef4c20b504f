"""The Telegram channel."""

from wengu.channels.adapters.telegram.adapter import Telegram

__all__ = ["Telegram"]
