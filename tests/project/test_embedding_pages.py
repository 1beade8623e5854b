"""The pages on embedding are true: their programs run, and a missing extra is explained."""

import re
import subprocess
import sys

import pytest

from support import TESTS, run_python


def programs(page):
    text = (TESTS.parent / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["embedding.md", pytest.param("frameworks.md", marks=pytest.mark.extras)])
def test_each_program_runs_and_prints(page, capsys):
    for program in programs(page):
        exec(program, {})
        assert capsys.readouterr().out


@pytest.mark.parametrize(("adapter", "package"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")])
def test_an_adapter_without_its_extra_names_the_install_command(adapter, package):
    code = f"""
import sys
sys.modules[{package!r}] = None
try:
    import tablic.adapters.{adapter}
except ImportError as error:
    print(error)
"""
    assert f'pip install ".[{adapter}]"' in run_python(code)


@pytest.mark.extras
def test_the_table_of_call_costs_is_printed_whole():
    command = [sys.executable, "-X", "utf8", TESTS.parent / "benchmarks" / "call_costs.py", "--seconds", "0"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[-1].startswith("| OpenSpiel")
