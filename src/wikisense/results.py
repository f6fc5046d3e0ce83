"""What every result that users get has in common."""

import dataclasses
import json
from typing import Any


@dataclasses.dataclass(frozen=True, slots=True)
class Result:
    """A frozen record with a JSON form."""

    def to_dict(self) -> dict[str, Any]:
        """Plain lists, dicts, strings and numbers, all the way down."""
        return dataclasses.asdict(self)

    def to_json(self) -> str:
        """One line of JSON."""
        return json.dumps(self.to_dict(), ensure_ascii=False)
