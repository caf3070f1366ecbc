"""The checks that every request passes first, and the headers that every response gets."""

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citedb.settings.web import WebSettings
from citedb.web.access import is_from_elsewhere, is_own_host

_LONGEST_ADDRESS = 8192
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: WebSettings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        try:
            outcome = self._refusal(request) or await self._body(request)
        except ClientDisconnect:
            return None
        if isinstance(outcome, PlainTextResponse):
            return await outcome(scope, receive, send_with_headers)
        unread: list[Message] = [{"type": "http.request", "body": outcome}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_with_headers)

    def _refusal(self, request: Request) -> PlainTextResponse | None:
        if not is_own_host(request.headers.get("host", ""), self._settings):
            return PlainTextResponse("This site does not answer to that name; add it to the setting web.names.", 421)
        if len(request.scope["path"]) + len(request.scope["query_string"]) > _LONGEST_ADDRESS:
            return PlainTextResponse(f"An address may have at most {_LONGEST_ADDRESS:,} characters.", 414)
        if request.method not in ("GET", "HEAD") and is_from_elsewhere(request):
            return PlainTextResponse("Another site's page may not send requests here.", 403)
        return None

    async def _body(self, request: Request) -> bytes | PlainTextResponse:
        """Counts what arrives, since a request need not declare its length."""
        body, most = bytearray(), self._settings.max_request_kilobytes
        async for chunk in request.stream():
            body += chunk
            if len(body) > most * 1024:
                return PlainTextResponse(f"A request may have at most {most:,} kB.", 413, {"Connection": "close"})
        return bytes(body)
