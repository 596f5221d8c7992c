"""The Studio's Python side. `Workbench().call` answers each call of src/protocol.ts."""

from workbench.calls import Workbench

__all__ = ["Workbench"]
