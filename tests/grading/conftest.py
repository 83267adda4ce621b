import pytest

from firstfit.grading.release import release
from tests.grading import sample


@pytest.fixture(scope="session")
def sample_master(tmp_path_factory):
    return sample.save(sample.master(), tmp_path_factory.mktemp("master") / "spread.ipynb")


@pytest.fixture(scope="session")
def sample_handout(sample_master, tmp_path_factory):
    return release(sample_master, tmp_path_factory.mktemp("handout"))[1].read_bytes()
