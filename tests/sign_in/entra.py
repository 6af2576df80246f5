"""A tenant of the Microsoft identity platform on loopback, written from its documentation of the v2.0 endpoints."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from uuid import uuid4

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm


@cache
def private_key(name):
    return rsa.generate_private_key(65537, 2048)


def member(email, **claims):
    """What the directory says of someone, once the optional claims are set up. None leaves a claim out."""
    return {"oid": str(uuid4()), "email": email, "preferred_username": email, "acct": 0, "xms_edov": True} | claims


def _error(name, number, words):
    return {"error": name, "error_description": f"AADSTS{number}: {words}\r\nTrace ID: {uuid4()}"}


class Tenant:
    def __init__(self, url):
        self.url, self.id, self.app_id, self.secret = url, str(uuid4()), str(uuid4()), "s3cr~t+/= value"
        self.issuer = f"{url}/{self.id}/v2.0"
        self.redirect_uri = "http://127.0.0.1:8000/sign-in/microsoft/callback"
        self.person = None
        self.consents, self.has_secret_expired, self.is_down = True, False, False
        self.published, self.signing = ["first"], "first"
        self.codes, self.asked = {}, []

    @property
    def settings(self):
        values = {"TENANT_ID": self.id, "APP_ID": self.app_id, "APP_SECRET": self.secret, "LOGIN_URL": self.url}
        return {f"TALENTFLOW_SIGN_IN_{name}": value for name, value in values.items()}

    def sign(self, claims):
        return jwt.encode(claims, private_key(self.signing), "RS256", {"kid": self.signing})

    def answer(self, method, path, fields):
        tenant, _, endpoint = path[1:].partition("/")
        if self.is_down:
            return 503, "Service Unavailable"
        if tenant != self.id:
            return 400, _error("invalid_tenant", 90002, f"Tenant '{tenant}' not found.")
        return {
            "GET v2.0/.well-known/openid-configuration": self._configuration,
            "GET discovery/v2.0/keys": self._keys,
            "GET oauth2/v2.0/authorize": self._authorize,
            "POST oauth2/v2.0/token": self._token,
        }[f"{method} {endpoint}"](fields)

    def _configuration(self, _):
        return 200, {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.url}/{self.id}/oauth2/v2.0/authorize",
            "token_endpoint": f"{self.url}/{self.id}/oauth2/v2.0/token",
            "jwks_uri": f"{self.url}/{self.id}/discovery/v2.0/keys",
            "id_token_signing_alg_values_supported": ["RS256"],
        }

    def _keys(self, _):
        keys = {kid: RSAAlgorithm.to_jwk(private_key(kid).public_key(), as_dict=True) for kid in self.published}
        return 200, {
            "keys": [
                {"kty": "RSA", "use": "sig", "kid": kid, "n": key["n"], "e": key["e"], "issuer": self.issuer}
                for kid, key in keys.items()
            ]
        }

    def _authorize(self, query):
        self.asked.append(query)
        if (query["client_id"], query["redirect_uri"], query["response_type"]) != (
            self.app_id,
            self.redirect_uri,
            "code",
        ):
            return 400, _error("invalid_request", 50011, "The request does not match the registration.")
        result = _error("access_denied", 65004, "User declined to consent to access the app.")
        if self.consents:
            result = {"code": secrets.token_urlsafe(), "session_state": str(uuid4())}
            self.codes[result["code"]] = query, self.person
        return 302, f"{self.redirect_uri}?{urlencode(result | {'state': query['state']})}"

    def _token(self, form):
        if form.get("client_id") != self.app_id:
            return 400, _error("unauthorized_client", 700016, "The application was not found in the directory.")
        if form.get("client_secret") != self.secret:
            return 401, _error("invalid_client", 7000215, "Invalid client secret provided.")
        if self.has_secret_expired:
            return 401, _error("invalid_client", 7000222, "The provided client secret keys are expired.")
        if form["grant_type"] == "client_credentials":
            return 400, _error("invalid_grant", 501051, "The application is not assigned to a role for itself.")
        if form["code"] not in self.codes:
            return 400, _error("invalid_grant", 54005, "OAuth2 Authorization code was already redeemed.")
        query, person = self.codes.pop(form["code"])
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        if (challenge.decode(), form["redirect_uri"]) != (query["code_challenge"], query["redirect_uri"]):
            return 400, _error("invalid_grant", 501481, "The code_verifier does not match the code_challenge.")
        tokens = {"token_type": "Bearer", "expires_in": 3599, "access_token": "opaque", "scope": query["scope"]}
        id_token = self.sign(self._claims(query, person))
        return 200, tokens | ({"id_token": id_token} if id_token else {})

    def _claims(self, query, person):
        now, scopes = int(time.time()), query["scope"].split()
        claims = {"ver": "2.0", "iss": self.issuer, "aud": self.app_id, "tid": self.id, "sub": secrets.token_urlsafe()}
        claims |= {"iat": now, "nbf": now, "exp": now + 3600, "nonce": query["nonce"]} | person
        needs = {"oid": "profile", "preferred_username": "profile", "email": "email", "xms_edov": "email"}
        return {name: v for name, v in claims.items() if v is not None and needs.get(name, "openid") in scopes}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        status, body = self.server.tenant.answer(self.command, address.path, dict(parse_qsl(form or address.query)))
        self.send_response(status)
        # The strictest that a login page can be: it cuts a pop-up off from its opener.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header(*(("Location", body) if status == 302 else ("Content-Type", "application/json")))
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def running():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.tenant = Tenant(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server.tenant
        finally:
            server.shutdown()
