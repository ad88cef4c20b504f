"""How much background learning may spend and has spent, as a view of the log."""

from datetime import timedelta

from wengu.core import clock
from wengu.core.frozen import frozen
from wengu.tools.kit import Kit

LEARNING_PURPOSES = ("learning", "judge")
_BUDGET_DAYS = 7


@frozen
class Allowance:
    spent: int
    limit: int
    days: int


def allowance(kit: Kit) -> Allowance:
    """In tokens, over the last week."""
    settings = kit.settings.learning
    since = clock.now().astimezone().date() - timedelta(days=_BUDGET_DAYS - 1)
    main = spent = 0
    for call in kit.sessions.spending(since):
        if call.purpose in ("main", "delegation"):
            main += call.usage.total_tokens
        elif call.purpose in LEARNING_PURPOSES and not call.is_asked:
            spent += call.usage.total_tokens
    limit = int(main * settings.budget_share) if settings.budget_tokens is None else settings.budget_tokens
    return Allowance(spent, limit, _BUDGET_DAYS)
