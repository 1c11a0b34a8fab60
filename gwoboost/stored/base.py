"""What every stored record shares.

The classes in this package are the file format. A new field needs a default, which older files then get. Any other
change needs a new FORMAT and a migration; to rename a field in the code alone, keep its stored name with `stored_as`.
"""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 3


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, arbitrary_types_allowed=True, from_attributes=True, populate_by_name=True, defer_build=True
    )


def stored_as(name: str, **options: Any) -> Any:
    """For a field whose name in the file is not its name in the code."""
    return Field(validation_alias=name, serialization_alias=name, **options)
