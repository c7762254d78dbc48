"""A world whose match lasts two seconds."""

from pathlib import Path

import pytest

from rescue_bringup.evaluation.leagues import LEAGUES


@pytest.fixture(scope="module")
def world_text():
    return LEAGUES["simulation"].generate((4, 4), 0).replace('customData "480', 'customData "2')


@pytest.fixture
def world(tmp_path, monkeypatch, world_text):
    monkeypatch.chdir(tmp_path)
    Path("short.wbt").write_text(world_text)
    return Path("short.wbt")
