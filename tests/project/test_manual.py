"""The reference pages are true: their examples run, and they leave nothing public out."""

import doctest
import re

import pytest

import tablic
from support import TESTS
from tablic_core.errors import AmbiguousError
from tablic_core.position.position import POSITION_FIELDS


def page(name):
    return (TESTS.parent / "docs" / name).read_text(encoding="utf-8")


def table_rows(heading):
    section = page("notation.md").split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")][1:]
    assert rows
    return [[re.findall("`(.+?)`", cell) for cell in row] for row in rows]


@pytest.mark.parametrize("name", ["api.md", "notation.md", "rules.md"])
def test_examples(name):
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page(name), {}, name, name, 0))
    assert result.attempted
    assert not result.failed


def test_each_listed_form_means_the_listed_card():
    for _, examples, meanings in table_rows("Cards as people write them"):
        assert [str(tablic.Card(text)) for text in examples] == meanings


def test_each_listed_refusal_is_one():
    for examples, _ in table_rows("Refusals"):
        for text in examples:
            with pytest.raises(AmbiguousError):
                tablic.to_mask(text)


@pytest.mark.parametrize("name", ["Card", "Move", "Position", "Deal", "Match", "Tracker", "Analysis"])
def test_each_public_member_is_described(name):
    described = set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", page("api.md")))))
    assert {member for member in dir(getattr(tablic, name)) if not member.startswith("_")} <= described


def test_each_keyword_has_its_text_form_described():
    assert [name for name in POSITION_FIELDS if f"`{name}`" not in page("notation.md")] == []


def test_the_readme_example_prints_a_legal_move_its_value_and_why(capsys):
    (example,) = re.findall("```python\n(.*?)```", page("../README.md"), re.DOTALL)
    names = {}
    exec(example, names)
    move, value, why = capsys.readouterr().out.split(maxsplit=2)
    assert tablic.Move.parse(move) in names["position"].legal_moves()
    assert abs(float(value)) < 25
    assert "The next best" in why


def test_each_link_leads_to_a_file():
    for source in [TESTS.parent / "README.md", *(TESTS.parent / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^):#]+)[#)]", source.read_text(encoding="utf-8")):
            assert (source.parent / target).exists(), f"{source.name} links to {target}"
