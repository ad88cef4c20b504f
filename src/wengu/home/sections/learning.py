"""The `learning` section of the settings."""

from datetime import time

from pydantic import BaseModel, ConfigDict, Field


class LearningSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    batch_time: time = time(3)
    """When the daily batch is due, in your `timezone`."""
    budget_share: float = Field(default=0.15, ge=0, le=100)
    """The budget, as a share of the tokens that your tasks used in the last seven days."""
    budget_tokens: int | None = Field(default=None, ge=0)
    """The budget as a number of tokens, instead."""
    conservative: bool = False
    """Whether a revision takes turns with the version before it."""
    criticism_factor: float = Field(default=0.5, ge=0, le=1)
    """What each criticised use multiplies a skill's weight by."""
