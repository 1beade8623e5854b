"""`tablic bench`."""

import json

from tablic.cli.main import main

# These change only with the search itself: moving or renaming code must leave them as they are.
SIGNATURE = 4855253
THREE_PLAYER_SIGNATURE = 4482805


def test_the_signature_is_the_same_on_every_run_and_with_any_threads(capsys):
    assert main(["bench", "--json", "--threads", "2"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [row["search"] for row in report["searches"]] == ["rollouts", "minimax", "expectimax", "solve"]
    assert all(row["nodes"] > row["positions"] for row in report["searches"])
    assert report["signature"] == sum(row["nodes"] for row in report["searches"]) == SIGNATURE

    assert main(["bench"]) == 0
    printed = capsys.readouterr().out
    assert "Nodes a second" in printed
    assert printed.endswith(f"Signature: {SIGNATURE}\n")


def test_three_players_have_no_last_round_to_solve(capsys):
    assert main(["bench", "--json", "--players", "3"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["rules"] == "tablic players=3"
    assert report["signature"] == THREE_PLAYER_SIGNATURE
    assert [row["search"] for row in report["searches"]] == ["rollouts", "minimax", "expectimax"]
