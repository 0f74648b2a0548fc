"""The key commands, run in the test's own process."""

import hashlib

from click.testing import CliRunner

from pairingd._commands import main


def _invoke(file, words, status):
    result = CliRunner().invoke(main, [*words, "--file", str(file)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run(file, *words, status=0):
    result = _invoke(file, words, status)
    return result.stdout.strip() if status == 0 else result.output


def warnings_of(file, *words):
    return _invoke(file, words, 0).stderr


def keygen(file, tenant, *flags):
    return run(file, "keygen", tenant, *flags)


def id_of(key):
    return hashlib.sha256(key.encode()).hexdigest()[:12]


def revoke(file, key):
    run(file, "keys", "revoke", id_of(key))


def bearer(key):
    return {"authorization": f"Bearer {key}"}


def metadata(key):
    return list(bearer(key).items())
