import pytest

from random_user import RandomUser

KINDS = {"privacy", "prepared lecture", "words", "answer", "view", "choice", "typed number", "saved work"}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_short_run_finds_no_fault(scratch_settings, tmp_path, seed):
    user = RandomUser(seed, tmp_path)
    assert user.run(400, until_checked=KINDS) == []
    assert user.done["look"] > 15
    assert user.record.checked.keys() >= KINDS
