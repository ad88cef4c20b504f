from contextlib import ExitStack

import pytest

from tests.channels.alone import Alone
from tests.channels.rig import Recorded, Rig, stand_in
from tests.support.service import served

SETTINGS = {
    "permissions": {"ask": [{"tool": "calculate"}]},
    "service": {"idle_seconds": 3600, "takeover_seconds": 60},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(tmp_path_factory.mktemp("channels"), model=Recorded(), **SETTINGS) as site:
        yield site


@pytest.fixture
def channel(request):
    """The platform that the test's file is named for."""
    return request.path.stem.removeprefix("test_")


@pytest.fixture
def platform(channel):
    with stand_in(channel) as platform:
        yield platform


@pytest.fixture
def bot(channel, platform):
    with Alone(channel, platform) as bot:
        yield bot


@pytest.fixture
def connect(site, monkeypatch):
    """Starts a gateway to a new stand-in. Further keyword arguments are the channel's settings."""
    with ExitStack() as closing:

        def connect(name="webhook", platform=None, *, pace=None, start=True, **settings):
            rig = Rig(site, name, closing.enter_context(platform or stand_in(name)))
            for variable, value in rig.platform.environment().items():
                monkeypatch.setenv(variable, value)
            rig.pace = pace or rig.pace
            rig.configure(**settings)
            closing.callback(rig.stop)
            if start:
                rig.start()
            return rig

        yield connect
    for table in ("channel_inbox", "channel_outbox", "channel_health"):
        site.service.database.query(f"DELETE FROM {table}")
