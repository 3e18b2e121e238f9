import stat

import pytest

from svmviz.io.writing.atomic import write_file


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755], ids=oct)
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    (path := tmp_path / "mine.svmviz").write_text("old")
    path.chmod(mode)
    before = stat.filemode(path.stat().st_mode)
    write_file(path, "new")
    assert (path.read_text(), stat.filemode(path.stat().st_mode)) == ("new", before)
