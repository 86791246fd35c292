"""A notebook's folder is measured and removed, whatever was made in it."""

import os
import sys

import pytest

from course_tools.sandbox import folders

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.mark.parametrize(("depth", "measured"), [(1200, True), (2500, False)])
def test_a_tree_of_any_depth(tmp_path, monkeypatch, depth, measured):
    root = tmp_path / "root"
    (root / "home").mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.chdir(root / "home")
        for _ in range(depth):
            os.mkdir("d")
            os.chdir("d")
    excess = folders.excess(root / "home")
    folders.remove_root(root)
    assert excess is None if measured else "too deep" in excess
    assert not any(tmp_path.iterdir())


def test_no_link_is_followed_and_no_permission_resists(tmp_path):
    home, other = tmp_path / "home", tmp_path / "other"
    (home / "shut/inner").mkdir(parents=True)
    other.mkdir(mode=0o750)
    with (other / "large").open("w") as file:
        file.truncate(2 * 10**9)
    (home / "shut/link").symlink_to(other)
    assert folders.excess(home) is None and "1,000 MB" in folders.excess(other)
    (home / "shut").chmod(0)
    folders.remove(home)
    assert list(tmp_path.iterdir()) == [other] and (other / "large").exists()
    assert other.stat().st_mode & 0o777 == 0o750
