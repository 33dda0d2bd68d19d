import pytest


@pytest.fixture(autouse=True, scope="session")
def _keep_approvals_out_of_the_real_configuration(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROMPT2LOOP_CONFIG", str(tmp_path_factory.mktemp("config")))
        yield
