from typing_extensions import disjoint_base

SUM_OF_PLAY: int

@disjoint_base
class CompiledRules:
    def _compile(
        self,
        players: int,
        jack_value: int,
        queen_value: int,
        king_value: int,
        mixed_aces: bool,
        jack_takes_table: bool,
        clearing_bonus: int,
        last_card_bonus: bool,
        leftovers_to_dealer: bool,
        bury_jacks: bool,
        reshuffle: bool,
        target: int,
        instant_bonus: bool,
        card_points: bool,
        most_cards: int,
        multiple_groups: bool,
        must_capture: bool,
        show_bottom: bool,
    ) -> None: ...
    def _hand_sizes(self, ply: int) -> tuple[int, ...]: ...
    def _points_of(self, mask: int) -> int: ...
    def _move_bonus(self, card: int, taken: int, table: int, ply: int) -> int: ...
    def _check_move(self, card: int, taken: int, table: int) -> None: ...
    def _groups(self, card: int, taken: int) -> list[tuple[int, int]]: ...

__pyx_capi__: dict[str, object]
