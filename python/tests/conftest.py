import functools
import sys

import pytest
import replay


@pytest.fixture
def recorded(monkeypatch):
    for name, module in replay.MODULES.items():
        monkeypatch.setitem(sys.modules, name, module)
    return lambda frontend, case: functools.partial(replay.SCHEDULES[frontend], case)
