"""Secret files and output files."""

import stat

import pytest

from pairingd._local.files import output_file, write_secret


def test_a_secret_is_its_owners_alone_and_is_not_overwritten(tmp_path):
    path = tmp_path / "bob.key"
    write_secret(path, b"first")
    with pytest.raises(FileExistsError) as error:
        write_secret(path, b"second")
    assert error.value.filename == str(path)
    assert path.read_bytes() == b"first"
    write_secret(path, b"third", replace=True)
    assert path.read_bytes() == b"third"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_a_failure_leaves_what_was_there(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"before")
    with pytest.raises(KeyboardInterrupt), output_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"before"
    assert list(tmp_path.iterdir()) == [path]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    path = tmp_path / "missing" / "out"
    with pytest.raises(FileNotFoundError) as error, output_file(path):
        pass
    assert error.value.filename == str(path)
