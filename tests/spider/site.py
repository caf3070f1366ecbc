"""A web site on a loopback port that can be changed between nights, and that misbehaves on request.

with Site() as site:
    site["/"] = page("a.pdf", "slow")
    site["/a.pdf"] = pdf("A")
    site["/slow"] = stall
    site["/oai"] = Repository({"oai:x:1": ("2020-01-01", "A title")})
    ... crawl site.url("/") ...
    assert site.paths() == ["/robots.txt", ...]
"""

import hashlib
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Seen(NamedTuple):
    path: str
    headers: dict
    time: float


@dataclass
class Answer:
    """Has an ETag and honours it, unless `etag` is off."""

    body: bytes = b""
    type: str = "text/html"
    status: int = 200
    headers: dict = field(default_factory=dict)
    etag: bool = True

    def __call__(self, request):
        status, body, headers = self.status, self.body, {"Content-Type": self.type, **self.headers}
        if status == 200 and self.etag:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        validators = (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since"))
        if any(own in headers and headers[own] == request.headers.get(asked) for own, asked in validators):
            status, body = 304, b""
        elif status == 200:
            request.server.served.append(request.path)
        request.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(body)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests.append(Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, time.monotonic()))
        route = site.routes.get(self.path) or site.routes.get(urlsplit(self.path).path) or site.fallback
        with suppress(ConnectionError):
            route(self)

    def log_message(self, *arguments):
        pass


class Site(ThreadingHTTPServer):
    """A route is bytes, an `Answer`, or any function of the request handler."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.routes = {}
        self.fallback = Answer(status=404)
        self.closing = threading.Event()
        self.forget()

    def forget(self):
        self.connections = 0
        self.requests = []
        self.served = []
        """The paths whose whole body was sent."""

    def __setitem__(self, path, route):
        self.routes[path] = Answer(route) if isinstance(route, bytes) else route

    def __delitem__(self, path):
        del self.routes[path]

    def url(self, path="/", host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.server_port}{path}"

    def paths(self):
        return [request.path for request in self.requests]

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()


def pdf(text):
    """Passes for a PDF with the spider, but cannot be opened."""
    return f"%PDF-1.4\n{text}\n%%EOF\n".encode()


def page(*links, head="", text=""):
    anchors = "".join(f'<a href="{escape(link)}">link</a>' for link in links)
    return f"<!DOCTYPE html><html><head>{head}</head><body>{text}{anchors}</body></html>".encode()


def article(title, pdf_url=None, head=""):
    full_text = f'<meta name="citation_pdf_url" content="{escape(pdf_url)}">' if pdf_url else ""
    return page(head=f'<meta name="citation_title" content="{escape(title)}">{full_text}{head}')


def sitemap(dates, index=False):
    """From URL to its date or None."""
    root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(
        f"<{tag}><loc>{escape(url)}</loc>{f'<lastmod>{day}</lastmod>' if day else ''}</{tag}>"
        for url, day in dates.items()
    )
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()
    )


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


def busy(retry_after):
    return Answer(status=503, headers={"Retry-After": retry_after})


def cut_off(body, declared=True):
    """Half the body, after promising all of it or promising nothing."""
    return Answer(body[: len(body) // 2], headers={"Content-Length": len(body) if declared else None})


def stall(request):
    request.server.closing.wait()


def endless(chunk, pause=0.0):
    def route(request):
        Answer(headers={"Content-Length": None})(request)
        while not request.server.closing.wait(pause):
            request.wfile.write(chunk)

    return route


def in_turn(*routes):
    """Each route answers once, and the last from then on."""
    waiting = [Answer(route) if isinstance(route, bytes) else route for route in routes]
    return lambda request: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(request)


@dataclass
class Repository:
    """An OAI-PMH endpoint. `records` maps an identifier to its date and title; a title of None marks it deleted."""

    records: dict
    today: str = "2020-06-01"
    page_size: int = 2
    session: int = 0
    """Changing it expires the resumption tokens."""

    def __call__(self, request):
        content = self._content(dict(parse_qsl(urlsplit(request.path).query)))
        body = (
            '<?xml version="1.0" encoding="UTF-8"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.today}T03:00:00Z</responseDate><request/>{content}</OAI-PMH>"
        )
        Answer(body.encode(), "text/xml", etag=False)(request)

    def _content(self, arguments):
        if arguments.get("verb") == "Identify":
            return "<Identify><granularity>YYYY-MM-DD</granularity></Identify>"
        if arguments.get("verb") != "ListRecords":
            return '<error code="badVerb"/>'
        if ("resumptionToken" in arguments) == ("metadataPrefix" in arguments):
            return '<error code="badArgument"/>'
        token = arguments.get("resumptionToken", f"{self.session}&0&{arguments.get('from', '')}")
        session, start, since = token.split("&")
        if int(session) != self.session:
            return '<error code="badResumptionToken"/>'
        matches = [self._record(name, *state) for name, state in self.records.items() if state[0] >= since]
        if not matches:
            return '<error code="noRecordsMatch"/>'
        end = int(start) + self.page_size
        following = escape(f"{session}&{end}&{since}") if end < len(matches) else ""
        listed = "".join(matches[int(start) : end])
        return f"<ListRecords>{listed}<resumptionToken>{following}</resumptionToken></ListRecords>"

    @staticmethod
    def _record(identifier, day, title):
        header = f"<identifier>{identifier}</identifier><datestamp>{day}</datestamp>"
        if title is None:
            return f'<record><header status="deleted">{header}</header></record>'
        return (
            f"<record><header>{header}</header><metadata>"
            '<oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/"'
            f' xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title)}</dc:title>'
            "<dc:creator>Okafor, Ada</dc:creator><dc:date>2019</dc:date></oai_dc:dc></metadata></record>"
        )
