"""How the store fails."""


class StoreError(Exception):
    """An operation failed. The message is fit for the caller."""

    def __init__(self, code: str, message: str, detail: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.detail = detail
        """The database's own words, for the operator's log."""


class UnavailableError(StoreError):
    def __init__(self, cause: str, detail: str | None = None) -> None:
        super().__init__("store_unavailable", f"the store is unavailable: {cause}", detail)


class DiskFullError(UnavailableError):
    """A write that frees space may still succeed if it frees less at once."""


class CorruptFileError(UnavailableError):
    """SQLite found its own structures at odds with each other."""


def damaged(message: str) -> StoreError:
    return StoreError("store_damaged", message)


def over_quota(quota: int) -> StoreError:
    return StoreError("quota_exceeded", f"this tenant may store {quota} bytes")
