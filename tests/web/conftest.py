import pytest
from fastapi.testclient import TestClient
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from app.services import accounts
from app.settings import Settings
from app.store.engine import open_engine
from app.store.migrate import migrate
from app.web.app import create_app
from tests.cast import Expert, Study, create_account


@pytest.fixture
def app(tmp_path, database_url, monkeypatch):
    cheap = PasswordHash([Argon2Hasher(time_cost=1, memory_cost=64, parallelism=1)])
    monkeypatch.setattr(accounts, "_passwords", cheap)
    engine = open_engine(database_url)
    migrate(engine)
    engine.dispose()
    app = create_app(Settings(data_dir=tmp_path, database_url=database_url))
    yield app
    app.state.site.database.kw["bind"].dispose()


@pytest.fixture
def db(app):
    with app.state.site.database() as handle:
        yield handle


@pytest.fixture
def connect(app):
    """Makes a client with cookies of its own."""
    return lambda **options: TestClient(app, **options)


@pytest.fixture
def setup_path(app, db):
    return f"/welcome/{accounts.issue_setup_link(db, app.state.site.link_key)}"


@pytest.fixture
def owner(connect, setup_path):
    return create_account(connect(), setup_path, "The Owner")


@pytest.fixture
def study(owner):
    return Study(owner)


@pytest.fixture
def join(connect, study):
    return lambda name: Expert(connect(), study.join_path, name)
