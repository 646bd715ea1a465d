import pytest

from random_user import RandomUser


@pytest.mark.parametrize("seed", [1, 2])
def test_a_short_run_finds_no_fault(scratch_settings, tmp_path, seed):
    user = RandomUser(seed, tmp_path)
    assert user.run(600) == []
    assert user.done["look"] > 20
    assert {"privacy", "prepared lecture"} <= user.record.checked.keys()
    assert {"words", "answer", "view", "choice", "typed number", "saved work"} <= user.record.checked.keys()
