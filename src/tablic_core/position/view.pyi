from typing_extensions import disjoint_base

from tablic_core.position.facts import Facts
from tablic_core.rules.rules import Rules

@disjoint_base
class View:
    def _load(self, rules: Rules, facts: Facts) -> None: ...
    def _facts(self) -> Facts: ...
    @property
    def rules(self) -> Rules: ...

__pyx_capi__: dict[str, object]
