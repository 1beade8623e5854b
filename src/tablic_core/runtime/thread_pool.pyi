from typing import final

@final
class ThreadPool: ...

__pyx_capi__: dict[str, object]
