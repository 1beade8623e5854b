"""The npm package, installed from its tarball."""

import gzip
import json
import re

import pytest

import tablic
from installing import ROOT, run
from tablic_core.rules.rules import RULE_FIELDS

pytestmark = pytest.mark.extras


def test_its_own_tests_pass(project):
    assert re.search(r"^# pass [1-9]", run("node", "--test-reporter=tap", "package.test.mjs", cwd=project), re.M)


def test_the_example_plays_a_match_that_the_engine_wins(project):
    *_, totals, verdict = run("node", "match.mjs", cwd=project).splitlines()
    assert verdict == "engine wins"
    assert int(re.search(r"engine (\d+)", totals)[1]) >= 101


def test_the_example_agrees_with_the_types(project):
    flags = "--strict", "--noEmit", "--checkJs", "--module", "nodenext", "--target", "es2022"
    assert run("npx", "tsc", *flags, "match.mjs", cwd=project) == ""


def test_the_programs_in_the_manual_run(project):
    programs = re.findall(r"```js\n(import.*?)```", (ROOT / "docs/javascript.md").read_text("utf-8"), re.DOTALL)
    assert programs
    for program in programs:
        assert run("node", "--input-type=module", "--eval", program, cwd=project)


def test_it_has_this_version_no_install_script_and_a_type_for_each_rule(project):
    package = project / "node_modules" / "tablic"
    described = json.loads((package / "package.json").read_text("utf-8"))
    assert described["version"] == tablic.__version__
    assert not described.keys() & {"scripts", "dependencies"}
    typed = re.search(r"interface RuleOptions \{(.*?)\n\}", (package / "types.d.ts").read_text("utf-8"), re.DOTALL)[1]
    assert [re.sub("[A-Z]", r"_\g<0>", name).lower() for name in re.findall(r"(\w+)\?:", typed)] == [
        "rules",
        *RULE_FIELDS,
    ]


def test_a_first_game_downloads_little(project):
    package = project / "node_modules" / "tablic"
    largest = max(package.glob("*.weights"), key=lambda path: path.stat().st_size)
    first = [*package.glob("*.js"), package / "tablic.wasm", largest]
    assert (package / "tablic.wasm").stat().st_size < 400_000
    assert sum(len(gzip.compress(path.read_bytes())) for path in first) < 1_200_000
