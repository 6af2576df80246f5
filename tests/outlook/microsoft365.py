"""Entra ID and Microsoft Graph on loopback, as Microsoft documents them. Where the docs leave room, it is unkind."""

import base64
import email
import json
import re
import ssl
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from itertools import count
from urllib.parse import parse_qs, unquote, urlsplit

import jwt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.outlook import calendars

TENANT = "0a1b2c3d-0000-4000-8000-00000000aaaa"
APP = "0a1b2c3d-0000-4000-8000-00000000bbbb"
SECRET = "a~secret~that~must~never~be~shown"
MAILBOX = "jobs@example.com"

_numbers = count(1)


class Refusal(Exception):
    def __init__(self, status, code="", **headers):
        self.status, self.body = status, {"error": {"code": code, "message": f"{code}, about {MAILBOX}."}}
        self.headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}


def throttled(seconds):
    return Refusal(429, "ApplicationThrottled", Retry_After=seconds)


def _on_calendars(handler):
    def handle(microsoft, request, address, *ids):
        try:
            return handler(microsoft.calendars, request, *ids)
        except calendars.Unacceptable as refusal:
            raise Refusal(*refusal.args) from None

    return handle


@dataclass
class Message:
    mime: bytes
    folder: str
    received: datetime
    id: str = field(default_factory=lambda: f"AAkALg{next(_numbers):08}_a-Z=")
    moves: int = 0

    def id_for(self, request):
        """Without the preference, an id lasts only until the message moves."""
        return self.id if 'IdType="ImmutableId"' in request.prefer else f"{self.id}.{self.moves}"


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def prefer(self):
        return self.headers.get("Prefer", "")


@dataclass
class Mailbox:
    roles: set = field(default_factory=lambda: {"Mail.Read", "Mail.ReadWrite", "Mail.Send", "Calendars.ReadWrite"})
    """What Exchange's RBAC gives the app on this mailbox."""
    messages: dict = field(default_factory=dict)
    changes: list = field(default_factory=list)
    """Of the Inbox. A cursor is a place in this list."""
    sync_state: int = 0

    def receive(self, mime, at=None):
        message = Message(bytes(mime), "inbox", at or datetime.now(UTC) + timedelta(seconds=len(self.changes) + 1))
        self.messages[message.id] = message
        self.changes.append(message)
        return message

    def replay(self, message):
        self.changes.append(message)

    def move(self, message, folder):
        message.folder, message.moves = folder, message.moves + 1
        self.changes.append(message)

    def delete(self, message):
        self.move(self.messages.pop(message.id), "nowhere")

    def forget_cursors(self):
        self.sync_state += 1

    def folder(self, name):
        return [message for message in self.messages.values() if message.folder == name]


class Microsoft365:
    """`before` and `after` are hooks around each Graph call. They may wait, or raise a Refusal."""

    def __init__(self, certificate):
        self.certificate = certificate
        self.tokens, self.graph_url, self.login_url = set(), None, None
        self.reset()

    def reset(self):
        self.mailboxes = {MAILBOX: Mailbox()}
        self.requests, self.delivered, self.calendars = [], [], calendars.Calendars()
        self.before = self.after = lambda request: None
        self.entra_roles, self.largest_page, self.is_slow_to_file = [], 50, False

    @property
    def mailbox(self):
        return self.mailboxes[MAILBOX]

    @property
    def environment(self):
        given = {"TENANT_ID": TENANT, "APP_ID": APP, "APP_SECRET": SECRET}
        given |= {"LOGIN_URL": self.login_url, "GRAPH_URL": self.graph_url}
        settings = {f"TALENTFLOW_OUTLOOK_{name}": value for name, value in given.items()}
        return settings | {"REQUESTS_CA_BUNDLE": str(self.certificate)}

    def file_sent_mail(self):
        for mailbox in self.mailboxes.values():
            for message in mailbox.folder("in transit"):
                message.folder = "sentitems"

    def login(self, request):
        tenant, _, path = request.path[1:].partition("/")
        if tenant != TENANT:
            return 400, {"error": "invalid_tenant", "error_description": "AADSTS90002: Tenant not found."}
        base = f"{self.login_url}/{TENANT}"
        if path == "v2.0/.well-known/openid-configuration":
            endpoints = {f"{name}_endpoint": f"{base}/oauth2/v2.0/{name}" for name in ("authorization", "token")}
            return 200, endpoints | {"issuer": f"{base}/v2.0"}
        form = {name: value for name, [value] in parse_qs(request.body.decode()).items()}
        assert (form["grant_type"], form["scope"]) == ("client_credentials", f"{self.graph_url}/.default")
        if code := self._objection_to(form):
            return 401, {"error": "invalid_client", "error_description": f"AADSTS{code}: Refused {form}."}
        claims = {"roles": self.entra_roles} if self.entra_roles else {}
        self.tokens.add(token := jwt.encode(claims | {"uti": next(_numbers)}, "k" * 32))
        return 200, {"token_type": "Bearer", "expires_in": 3599, "access_token": token}

    def _objection_to(self, form):
        if form["client_id"] != APP:
            return 700016
        if "client_assertion" not in form:
            return None if form["client_secret"] == SECRET else 7000215
        key = x509.load_pem_x509_certificate(self.certificate.read_bytes()).public_key()
        try:
            jwt.decode(form["client_assertion"], key, ["RS256", "PS256"], options={"verify_aud": False})
        except jwt.InvalidTokenError:
            return 700027
        return None

    def graph(self, request):
        self.requests.append(request)
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            raise Refusal(401, "InvalidAuthenticationToken")
        self.before(request)
        if len(request.body) > 4 * 2**20:
            raise Refusal(413, "RequestEntityTooLarge")
        address, path = re.fullmatch(r"/v1\.0/users/([^/]+)/(.*)", request.path).groups()
        if address not in self.mailboxes:
            raise Refusal(404, "ErrorInvalidUser")
        for method, pattern, role, handler in self._ROUTES:
            if request.method == method and (found := re.fullmatch(pattern, path)):
                held = self.mailboxes[address].roles | set(self.entra_roles)
                if role not in held and not (role == "Mail.Read" and "Mail.ReadWrite" in held):
                    raise Refusal(403, "ErrorAccessDenied")
                answer = handler(self, request, address, *found.groups())
                self.after(request)
                return answer
        raise Refusal(400, "BadRequest")

    def _delta(self, request, address):
        mailbox = self.mailboxes[address]
        token = request.query.get("$skiptoken") or request.query.get("$deltatoken")
        assert token or request.query == {"$select": "receivedDateTime"}
        state, place = map(int, token.split(".")) if token else (mailbox.sync_state, 0)
        link = f"{self.graph_url}/v1.0/users/{address}/mailFolders('inbox')/messages/delta"
        if state != mailbox.sync_state:
            raise Refusal(410, "SyncStateNotFound", Location=f"{link}?$deltatoken=")
        asked = re.search(r"odata.maxpagesize=(\d+)", request.prefer)
        page = mailbox.changes[place : place + min(int(asked[1]) if asked else 10, self.largest_page)]
        place += len(page)
        name, option = ("nextLink", "skiptoken") if place < len(mailbox.changes) else ("deltaLink", "deltatoken")
        entries = [self._entry(request, message) for message in reversed(page)]
        return 200, {"value": entries, f"@odata.{name}": f"{link}?${option}={state}.{place}"}

    def _entry(self, request, message):
        entry = {"@odata.type": "#microsoft.graph.message", "id": message.id_for(request)}
        if message.folder != "inbox":
            return entry | {"@removed": {"reason": "deleted"}}
        return entry | {"receivedDateTime": f"{message.received:%Y-%m-%dT%H:%M:%SZ}"}

    def _list(self, request, address):
        inbox = self.mailboxes[address].folder("inbox")[: int(request.query.get("$top", 10))]
        return 200, {"value": [{"id": message.id_for(request)} for message in inbox]}

    def _find(self, request, address, id):
        message = self.mailboxes[address].messages.get(id.partition(".")[0])
        if message is None or message.folder == "in transit" or id not in (message.id, f"{message.id}.{message.moves}"):
            raise Refusal(404, "ErrorItemNotFound")
        return message

    def _content(self, request, address, id):
        return 200, self._find(request, address, id).mime

    def _get(self, request, address, id):
        message = self._find(request, address, id)
        return 200, {"id": message.id_for(request), "isDraft": message.folder == "drafts"}

    def _delete(self, request, address, id):
        self.mailboxes[address].messages.pop(self._find(request, address, id).id)
        return 204, b""

    def _draft(self, request, address):
        assert request.headers["Content-Type"] == "text/plain"
        mail = email.message_from_bytes(base64.b64decode(request.body, validate=True))
        del mail["Message-ID"]
        mail["Message-ID"] = f"<{next(_numbers)}@exchange.example>"
        draft = Message(mail.as_bytes(), "drafts", datetime.now(UTC))
        self.mailboxes[address].messages[draft.id] = draft
        return 201, {"id": draft.id_for(request), "isDraft": True, "internetMessageId": mail["Message-ID"]}

    def _send(self, request, address, id):
        """Even a copy in Sent Items goes out again: the docs do not say that it would be refused."""
        message = self._find(request, address, id)
        self.delivered.append(email.message_from_bytes(message.mime))
        message.folder, message.moves = "in transit" if self.is_slow_to_file else "sentitems", message.moves + 1
        return 202, b""

    def _send_at_once(self, request, address):
        self.delivered.append(json.loads(request.body))
        return 202, b""

    _ROUTES = (
        ("GET", r"mailFolders(?:/inbox|\('inbox'\))/messages/delta(?:\(\))?", "Mail.Read", _delta),
        ("GET", r"mailFolders/inbox/messages", "Mail.Read", _list),
        ("GET", r"messages/([^/]+)/\$value", "Mail.Read", _content),
        ("GET", r"messages/([^/]+)", "Mail.Read", _get),
        ("DELETE", r"messages/([^/]+)", "Mail.ReadWrite", _delete),
        ("POST", r"messages", "Mail.ReadWrite", _draft),
        ("POST", r"messages/([^/]+)/send", "Mail.Send", _send),
        ("POST", r"sendMail", "Mail.Send", _send_at_once),
        *((method, path, "Calendars.ReadWrite", _on_calendars(each)) for method, path, each in calendars.ROUTES),
    )


@contextmanager
def running(folder):
    """Entra's library insists on https. The one certificate serves as the server's and as the app's."""
    microsoft = Microsoft365(write_certificate(folder / "loopback.pem"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(microsoft.certificate)
    with ExitStack() as servers:
        microsoft.login_url = f"https://127.0.0.1:{servers.enter_context(_serving(microsoft.login, tls))}"
        microsoft.graph_url = f"http://127.0.0.1:{servers.enter_context(_serving(microsoft.graph))}"
        yield microsoft


def write_certificate(path):
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=loopback")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return path


@contextmanager
def _serving(answer, tls=None):
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def handle(self):
            with suppress(ConnectionError, ssl.SSLError):  # A client that timed out, or was killed.
                super().handle()

        def respond(self):
            url, headers = urlsplit(self.path), {}
            query = {name: value for name, [value] in parse_qs(url.query).items()}
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            try:
                status, body = answer(Request(self.command, unquote(url.path), query, self.headers, sent))
            except Refusal as refusal:
                status, body, headers = refusal.status, refusal.body, refusal.headers
            kind, body = (
                ("text/plain", body) if isinstance(body, bytes) else ("application/json", json.dumps(body).encode())
            )
            self.send_response(status)
            for name, value in (headers | {"Content-Type": kind, "Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PATCH = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.server_port
        server.shutdown()
