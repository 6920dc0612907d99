import pytest

from tests.rules.support import manual_blocks


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """A folder with the files that the manual shows, each named by its first line."""
    folder = tmp_path_factory.mktemp("manual")
    for block in manual_blocks("yaml"):
        (folder / block.splitlines()[0].removeprefix("# ")).write_text(block, encoding="utf-8")
    return folder
