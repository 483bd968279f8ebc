import wekabridge
from wekabridge.utils.provenance import is_users


def test_a_checkout_of_wekabridge_is_not_the_users_code(tmp_path):
    assert not is_users(wekabridge.__file__)
    assert is_users(str(tmp_path / "learner.py"))
