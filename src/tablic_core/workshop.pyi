from typing import final

@final
class Workshop: ...
