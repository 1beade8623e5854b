from typing import final

from tablic_core.game.deal import Deal
from tablic_core.rules.rules import Rules
from tablic_core.weights.weights import Weights

@final
class Game:
    def __new__(cls, deal: Deal) -> Game: ...
    @property
    def rules(self) -> Rules: ...

@final
class Searcher:
    def __new__(
        cls,
        rules: Rules | str = "tablic",
        *,
        search: str = "auto",
        evaluator: str = "auto",
        opponent: str = "auto",
        hash_mb: int = 16,
        weights: Weights | None = None,
        effort: int | None = None,
    ) -> Searcher: ...
    @property
    def rules(self) -> Rules: ...

__pyx_capi__: dict[str, object]
