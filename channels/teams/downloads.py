"""Files dropped into a chat. Teams keeps them in the sender's OneDrive and gives us a short-lived address."""

import asyncio

import httpx

from channels.teams.activity import Attachment
from services.intake.dto import MAX_FILE_BYTES, MAX_UPLOAD_BYTES, UploadedFile

_MICROSOFT_HOSTS = (".sharepoint.com", ".sharepoint.us", ".sharepoint-mil.us", ".sharepoint.cn")
_MAX_REDIRECTS = 3
_SECONDS_FOR_A_FILE = 120


class _Unusable(Exception):
    pass


async def download(
    http: httpx.AsyncClient, attachments: list[Attachment], file_origin: str | None
) -> tuple[list[UploadedFile], list[str]]:
    """Returns the files, and a sentence about each one that could not be had."""
    files, problems, room = [], [], MAX_UPLOAD_BYTES
    for attachment in attachments:
        name = (attachment.name or "file")[-255:]
        # A zip of many CVs may be larger than any one CV.
        limit = min(room, MAX_UPLOAD_BYTES if name.lower().endswith(".zip") else MAX_FILE_BYTES)
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_FILE):
                content = await _fetch(http, httpx.URL(attachment.download_url or ""), file_origin, limit)
        except _Unusable as why:
            problems.append(f"I did not take in {name}: {why}.")
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError):
            problems.append(f"I did not take in {name}: it could not be downloaded. Send it again.")
        else:
            files.append(UploadedFile(filename=name, content=content))
            room -= len(content)
    return files, problems


def is_file_host(url: httpx.URL, file_origin: str | None) -> bool:
    if file_origin and (url.scheme, url.netloc) == ((configured := httpx.URL(file_origin)).scheme, configured.netloc):
        return True
    return url.scheme == "https" and url.port is None and url.host.endswith(_MICROSOFT_HOSTS)


async def _fetch(http: httpx.AsyncClient, url: httpx.URL, file_origin: str | None, limit: int) -> bytes:
    for _ in range(_MAX_REDIRECTS + 1):
        if not is_file_host(url, file_origin):
            raise _Unusable("it is not kept in OneDrive or SharePoint")
        async with http.stream("GET", url, headers={"Accept-Encoding": "identity"}, timeout=30) as response:
            if response.next_request is None:
                return await _content(response.raise_for_status(), limit)
            url = response.next_request.url
    raise httpx.TooManyRedirects("The file host keeps redirecting.")


async def _content(response: httpx.Response, limit: int) -> bytes:
    # Teams on iOS has been seen to give the address of a viewing page.
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise _Unusable("Teams gave me a web page in its place. Send it from Teams on a computer, as PDF or DOCX")
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > limit:
            raise _Unusable(
                f"the limit is {MAX_FILE_BYTES // 2**20} MB a CV and {MAX_UPLOAD_BYTES // 2**20} MB a message"
            )
    return bytes(content)
