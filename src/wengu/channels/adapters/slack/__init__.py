"""The Slack channel."""

from wengu.channels.adapters.slack.adapter import Slack

__all__ = ["Slack"]
