import pytest

from tests.audit.shop import audit_of


@pytest.fixture(scope="session")
def unchanged():
    """One audit for the cases that must leave it as it is."""
    return audit_of()
