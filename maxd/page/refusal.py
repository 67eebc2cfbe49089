"""A no that the browser words itself, in the device's language."""

from http import HTTPStatus

from maxd.errors import MaxdError


class Refusal(MaxdError):
    def __init__(self, code: str, status: HTTPStatus = HTTPStatus.FORBIDDEN) -> None:
        super().__init__(code.replace("_", " "))
        self.code, self.status = code, status
