import pytest

from tests.site.forum import Forum


@pytest.fixture
def forum(tmp_path):
    forum = Forum(tmp_path)
    yield forum
    forum.ledger.close()
