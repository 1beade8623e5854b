from collections.abc import Sequence

from typing_extensions import disjoint_base

PRESETS: tuple[str, ...]

@disjoint_base
class CompiledRules: ...

def rule_choices() -> list[tuple[str, Sequence[int], dict[int, str]]]: ...
def compile_rules(rules: CompiledRules, text: str) -> list[int]: ...
