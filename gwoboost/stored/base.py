"""What every stored record shares.

The classes in this package are the file format. A new field needs a default, which older files then get. Any other
change needs a new FORMAT and a migration; to rename a field in the code alone, keep its stored name as its alias.
"""

from pydantic import BaseModel, ConfigDict

FORMAT = 3


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, arbitrary_types_allowed=True, from_attributes=True, populate_by_name=True, defer_build=True
    )
