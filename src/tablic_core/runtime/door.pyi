from typing import Any, final

VERSION: str
AVAILABLE: tuple[str, ...]
KERNEL: str
MAX_EFFORT: int
MAX_NODES: int
MAX_DEPTH: int
MAX_THREADS: int
UNTRAINED_NODES: int
LEVEL_NUMBERS: list[dict[str, Any]]

def failure(error: int) -> Exception: ...

@final
class Handle: ...

__pyx_capi__: dict[str, object]
