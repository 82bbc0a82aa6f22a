"""The examples in the README and the manual."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if re.search(r"```(console|python)", page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S):
        for command, shown in re.findall(r"^\$ (?:uv run )?(.*)\n((?:[^$].*\n|\n)*?)(?=\$|\Z)", block, re.M):
            printed = subprocess.run(
                command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            ).stdout
            printed = re.sub(r"(?m)^\[\d+ s\].*\n", "", printed)
            assert "Traceback" not in printed
            assert not printed.startswith("consist: ")
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in re.split(r"(?<!\S)\.\.\.(?!\S)", shown))
            assert re.fullmatch(pattern, " ".join(printed.split())), f"$ {command}\n{printed}"
    assert doctest.testfile(str(page), module_relative=False).failed == 0


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())), (
            page
        )
