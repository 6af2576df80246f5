"""One POST. It connects to the very address that was checked, follows no redirect and reads no answer's body."""

import asyncio
import socket
import ssl
from dataclasses import dataclass, field

import httpx

from services.integrations_outbound.addresses import NOT_PUBLIC, Networks, allowed_networks, may_connect_to

_SECONDS = 15
_TO_CONNECT = httpx.Timeout(None, connect=5)
_HEADERS = {"Content-Type": "application/json", "User-Agent": "TalentFlow"}


@dataclass(frozen=True)
class Failure:
    problem: str
    retry_after_seconds: int = 0
    is_final: bool = False


@dataclass(frozen=True)
class Transport:
    allowed: Networks = field(default_factory=allowed_networks)
    trust: ssl.SSLContext = field(default_factory=ssl.create_default_context)

    def post(self, address: str, headers: dict[str, str], body: bytes) -> Failure | None:
        url = httpx.URL(address)
        try:
            found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        except OSError:
            return Failure("Its host name could not be found.")
        hosts = list(dict.fromkeys(str(each[4][0]) for each in found))
        if not (hosts := [host for host in hosts if may_connect_to(host, self.allowed)]):
            return Failure(NOT_PUBLIC)
        try:
            return asyncio.run(asyncio.wait_for(self._post(url, hosts, headers, body), _SECONDS))
        except TimeoutError:
            return Failure(f"It did not answer within {_SECONDS} seconds.")
        except (httpx.HTTPError, OSError):
            return Failure("The connection broke before it answered.")

    async def _post(self, url: httpx.URL, hosts: list[str], headers: dict[str, str], body: bytes) -> Failure | None:
        headers = headers | _HEADERS | {"Host": url.netloc.decode()}
        extensions = {"sni_hostname": url.raw_host.decode(), "timeout": _TO_CONNECT.as_dict()}
        problem = "It could not be reached."
        # A bare transport, because a client would heed a proxy's settings and log the address.
        async with httpx.AsyncHTTPTransport(verify=self.trust) as http:
            for host in hosts:
                pinned = url.copy_with(host=host)
                try:
                    answer = await http.handle_async_request(
                        httpx.Request("POST", pinned, headers=headers, content=body, extensions=extensions)
                    )
                except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                    if "CERTIFICATE_VERIFY_FAILED" in str(error):
                        problem = "Its certificate is not trusted, has expired or is for another name."
                else:
                    await answer.aclose()
                    return _failure_in(answer)
        return Failure(problem)


def _failure_in(answer: httpx.Response) -> Failure | None:
    if answer.is_success:
        return None
    wait = answer.headers.get("retry-after", "")
    return Failure(
        f"It answered {answer.status_code}{', and redirects are not followed' if answer.is_redirect else ''}.",
        retry_after_seconds=int(wait[:9]) if wait.isdecimal() else 0,
        is_final=answer.status_code == httpx.codes.GONE,
    )
