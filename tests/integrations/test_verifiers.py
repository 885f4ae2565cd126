"""Without verifiers. tests/isolated has the real commands."""

import pytest

import teaching_env
from tutorium.errors import MissingExtraError


def test_each_api_names_its_extra():
    with pytest.raises(MissingExtraError, match=r"\[prime\]"):
        teaching_env.load_environment()
    with pytest.raises(MissingExtraError, match=r"\[verifiers\]"):
        _ = teaching_env.Taskset
    assert not hasattr(teaching_env, "Other")
