from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Frozen and checked when read: the base of config sections and of everything in model.json."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
