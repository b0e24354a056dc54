"""What every section of a rule profile shares."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Frozen, and strict about keys so that a misspelt one cannot pass for a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
