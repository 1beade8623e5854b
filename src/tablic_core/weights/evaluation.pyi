from typing import final

@final
class Judge: ...

__pyx_capi__: dict[str, object]
