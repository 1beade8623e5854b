"""A bot on someone else's server has no Deal. A Tracker turns what the server says into a Position.

Standard input stands in for the server here, and the bot prints its moves. The messages are:

    start 0 | AH 3C 6D 8S | KS 9D 4C 2C 7H 5S     a deal begins: our seat, the table and our hand
    go                                            it is our turn
    move QH                                       another seat has played
    hand 2D 3D 4D 5D 7D 8D                        our cards, once the next round is dealt
"""

import sys

import tablic


class Bot:
    def __init__(self) -> None:
        self.engine = tablic.Engine()
        self.tracker: tablic.Tracker | None = None

    def hear(self, message: str) -> tablic.Move | None:
        """Follow one message of the server, and return our move if it asks for one."""
        word, _, rest = message.strip().partition(" ")
        if word == "start":
            seat, table, hand = rest.split("|")
            self.tracker = tablic.Tracker(table, hand, rules="tablic", seat=int(seat))
        elif self.tracker is None:
            raise ValueError("no deal has started")
        elif word == "hand":
            self.tracker.receive(rest)
        elif word == "move":
            self.tracker.play(rest)
        elif word == "go":
            return self.tracker.play(self.engine.best_move(self.tracker.view(), time=0.01))
        else:
            raise ValueError(f"unknown message {word!r}")
        return None


def main() -> None:
    bot = Bot()
    for message in sys.stdin:
        try:
            if move := bot.hear(message):
                print(move, flush=True)
        except ValueError as error:  # The tracker refuses what is impossible, and stays as it was.
            print(f"ignored: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
