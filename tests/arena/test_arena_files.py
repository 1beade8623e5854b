"""A run's results file and records: resuming them, and leaving those of other runs alone."""

import errno
import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import tablic
from arena_support import program, records_in, run, totals
from cli_support import tablic_command
from support import HELPERS
from tablic import arena


def test_an_interrupted_run_keeps_its_decks_and_goes_on(tmp_path):
    def interrupt(report):
        if report.decks >= 5:
            raise KeyboardInterrupt

    files = {"results": tmp_path / "run.jsonl", "records": tmp_path / "games"}
    with pytest.raises(arena.Interrupted) as caught:
        run("beginner", decks=40, progress=interrupt, **files)
    kept = caught.value.report
    assert 5 <= kept.decks < 40
    assert totals(kept) == totals(run("beginner", decks=kept.decks))

    with files["results"].open("a") as file:
        file.write('{"deck": 99, "ga')
    seen = []
    resumed = run("beginner", decks=40, progress=seen.append, **files)
    assert seen[0] == kept
    assert totals(resumed) == totals(run("beginner", decks=40))
    assert len(list(files["records"].iterdir())) == 80
    assert run("beginner", decks=40, **files) == resumed


@pytest.mark.parametrize("change", [{"seed": 1}, {"matches": True}, {"rules": "tablanette"}, {"second": "random"}])
def test_the_results_of_another_run_are_left_alone(change, tmp_path):
    path = tmp_path / "run.jsonl"
    run("beginner", results=path)
    before = path.read_bytes()
    with pytest.raises(tablic.ArgumentError, match="another run"):
        run("beginner", results=path, **change)
    assert path.read_bytes() == before


def test_a_rule_that_is_newer_than_the_results_has_its_default_there(tmp_path):
    path = tmp_path / "run.jsonl"
    run("beginner", results=path)
    older = path.read_text().replace(', "must_capture": false', "")
    assert older != path.read_text()
    path.write_text(older)
    assert totals(run("beginner", results=path, decks=5)) == totals(run("beginner", decks=5))
    with pytest.raises(tablic.ArgumentError, match='"rules" setting differs'):
        run("beginner", results=path, rules=tablic.Rules.preset(must_capture=True))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tablic-arena", "notes", "not an arena results file"),
        ('"version": 1', '"version": 2', "version 2"),
        ('"deck": 1', '"deck": 2', "line 3"),
        ('"deals": 1', '"deals": "one"', "line 2"),
        ('"deals": 1', '"deals": 1e999', "line 2"),
        ('"forfeit": null', '"forfeit": [5, "x"]', "line 2"),
        ("}]}\n", "\n", "line 2"),
    ],
)
def test_a_damaged_results_file_is_left_alone(old, new, message, tmp_path):
    path = tmp_path / "run.jsonl"
    run("beginner", results=path)
    damaged = path.read_text().replace(old, new, 1)
    path.write_text(damaged)
    with pytest.raises(tablic.FormatError, match=message):
        run("beginner", results=path, decks=5)
    assert path.read_text() == damaged


def test_the_records_of_another_run_are_left_alone(tmp_path):
    run("beginner", records=tmp_path)
    with pytest.raises(tablic.ArgumentError, match="another run"):
        run("random", records=tmp_path)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("their_decks", [1, 4, 8])
@pytest.mark.parametrize("change", [{"first": "random"}, {"seed": 1}, {"matches": True}, {"rules": "tablanette"}])
def test_a_resumed_run_leaves_the_records_of_another_alone(change, their_decks, tmp_path):
    run("beginner", results=tmp_path / "run.jsonl")
    run(**{"first": "beginner"} | change, decks=their_decks, records=tmp_path / "games")
    before = contents(tmp_path / "games")
    with pytest.raises(tablic.ArgumentError, match="records of another run"):
        run("beginner", decks=6, results=tmp_path / "run.jsonl", records=tmp_path / "games")
    assert contents(tmp_path / "games") == before


def test_records_are_told_from_those_of_a_namesake(tmp_path):
    run(lambda position: str(position.hand[0]), results=tmp_path / "run.jsonl")
    run(lambda position: max(position.legal_moves(), key=lambda move: move.taken_mask), records=tmp_path / "games")
    with pytest.raises(tablic.ArgumentError, match="records of another run"):
        run(lambda position: str(position.hand[0]), decks=4, results=tmp_path / "run.jsonl", records=tmp_path / "games")


@pytest.mark.parametrize(("kept", "recorded"), [(0, 1), (2, 3), (2, 5)])
@pytest.mark.parametrize(("first", "players", "matches"), [("beginner", 3, True), (program(), 2, False)])
def test_a_killed_run_takes_up_the_records_that_it_left(first, players, matches, kept, recorded, tmp_path):
    files = {"results": tmp_path / "run.jsonl", "records": tmp_path / "games"}
    settings = {"rules": tablic.Rules.preset(players=players), "matches": matches, **files}
    run(first, decks=recorded, **settings)
    files["results"].write_text("".join(files["results"].read_text().splitlines(True)[: 1 + kept]))
    report = run(first, decks=6, **settings)
    assert len(records_in(files["records"])) == report.games == 6 * players


def test_a_run_that_was_killed_in_its_first_line_starts_again(tmp_path):
    path = tmp_path / "run.jsonl"
    report = run("beginner", results=path)
    path.write_bytes(path.read_bytes()[:50])
    assert totals(run("beginner", results=path)) == totals(report)


@pytest.mark.parametrize("flag", ["--results", "--plot"])
def test_a_missing_folder_is_found_before_any_game(flag, tmp_path, monkeypatch):
    monkeypatch.setattr("tablic.cli.commands.arena.plot_format", str)
    words = [
        "arena",
        program("exit", tmp_path),
        "greedy",
        "--decks",
        1,
        "--workers",
        1,
        "--records",
        tmp_path / "games",
    ]
    path = tmp_path / "absent" / "run.png"
    assert tablic_command(*words, flag, path).refusal().startswith(f"{path}: ")
    assert not (tmp_path / "failed").exists()
    assert tablic_command(*words).status == 0


@pytest.mark.parametrize("full_at", ["run.jsonl", "deck-00000-side-1.tablic"])
def test_a_full_disk_names_the_file_and_does_not_block_the_next_try(full_at, tmp_path, monkeypatch):
    real_open = Path.open

    def open_and_fill(path, mode="r", *more, **keywords):
        if path.name != full_at or mode == "rb":
            return real_open(path, mode, *more, **keywords)
        with real_open(path, "ab") as file:
            file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    files = {"results": tmp_path / "run.jsonl", "records": tmp_path / "games"}
    with monkeypatch.context() as patch, pytest.raises(OSError, match=full_at):
        patch.setattr(Path, "open", open_and_fill)
        run("beginner", **files)
    assert contents(files["records"]) == {}
    assert run("beginner", **files).decks == 3


def test_two_runs_cannot_share_a_results_file(tmp_path):
    path = tmp_path / "run.jsonl"
    with pytest.raises(tablic.ArgumentError, match="another run writing"):
        run("beginner", results=path, progress=lambda report: run("beginner", results=path, decks=5))
    assert len(path.read_text().splitlines()) == 1 + 5


@pytest.mark.parametrize("kind", ["file", "module", "script", "run-module", "callable"])
def test_an_edited_bot_does_not_go_on_from_the_old_results(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, path = shutil.copyfile(HELPERS / "sample_bots.py", tmp_path / "mine.py"), tmp_path / "run.jsonl"

    def bot():
        return {
            "file": "mine.py:lay_first",
            "module": "mine:lay_first",
            "script": f'run:"{sys.executable}" -u mine.py',
            "run-module": f'run:"{sys.executable}" -m mine',
            "callable": runpy.run_path(str(source))["lay_first"],
        }[kind]

    run(bot(), decks=1, results=path)
    source.touch()
    assert run(bot(), decks=1, results=path, progress=pytest.fail).decks == 1
    source.write_text(source.read_text().replace("position.hand[0]", "position.hand[-1]"))
    with pytest.raises(tablic.ArgumentError, match="before it was edited"):
        run(bot(), decks=1, results=path)

    header, deck = path.read_text().splitlines(True)
    path.write_text(json.dumps(json.loads(header) | {"code": None}) + "\n" + deck)
    assert run(bot(), decks=1, results=path).decks == 1
