from typing import final

@final
class Workshop: ...

__pyx_capi__: dict[str, object]
