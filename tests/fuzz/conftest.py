from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.fuzz.guard import complaint

LONG_RUN = 50  # times as many examples


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved():
    """Saves text or bytes just as they are."""

    def save(content, name="input"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogatepass"))
        return name

    return save


@pytest.fixture(params=["quick", pytest.param("long", marks=pytest.mark.slow)])
def fuzz(request):
    """Holds a function to the property on a strategy's examples: the same few each time, or many new ones."""
    quick = request.param == "quick"

    def run(function, strategy, examples):
        @settings(max_examples=examples if quick else LONG_RUN * examples, derandomize=quick)
        @given(strategy)
        def gives_a_result_or_one_line(example):
            complaint(function, example)

        gives_a_result_or_one_line()

    return run
