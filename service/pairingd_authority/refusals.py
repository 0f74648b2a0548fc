"""Why a request gets no key."""

STATUSES = {
    "bad_request": 400,
    "bad_token": 401,
    "expired_token": 401,
    "forbidden": 403,
    "future_epoch": 403,
    "rate_limited": 429,
    "unavailable": 503,
}


class RefusalError(Exception):
    """The message goes to the caller and to the audit log, and never quotes the request."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message
