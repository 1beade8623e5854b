from typing import final

@final
class Evaluation: ...

__pyx_capi__: dict[str, object]
