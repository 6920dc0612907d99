import pytest

from fbd_engine.cli import main


@pytest.fixture
def fbd(capsys):
    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
