"""The clients that a `prepare` step may use to ask the outside world."""

from typing import Any

PORTS: dict[type, Any] = {}
