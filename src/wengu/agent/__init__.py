"""The public `Agent`, and how its parts are put together."""

from wengu.agent.agent import Agent

__all__ = ["Agent"]
