"""The type of a JSON object, for the packages that read or write plain data."""

from typing import Any

Json = dict[str, Any]
