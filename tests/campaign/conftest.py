import pytest

from tests.campaign.playing import start


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def d100(folder):
    start("mastery")


@pytest.fixture
def d20(folder):
    start("fields")
