"""Web search through SearXNG, and fetches that are bounded in size, in time and in where they go."""

import asyncio
import ipaddress
import json
import logging
import socket
from collections.abc import Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import httpx

from worldgen.errors import InputError
from worldgen.findings import printable
from worldgen.generate.research.documents import html_text, pdf_text
from worldgen.generate.research.passages import Document

MAX_BYTES = 2_000_000
FETCH_SECONDS = 15.0
PAGES_A_QUERY = 3
_REDIRECTS = 4
_FAILURES = (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, LookupError, RecursionError)
_ADVICE = {
    403: "SearXNG needs json among its search.formats",
    429: "SearXNG's limiter turns programs away: put this machine on its pass_ip list, or set limiter: false",
}

_Result = TypeVar("_Result")
_logger = logging.getLogger(__name__)


class _Refused(ValueError):
    def __init__(self, status: int) -> None:
        super().__init__(f"the server answered {status}")
        self.status = status


class Web:
    """Goes to a private address only on a host and port that the user named."""

    def __init__(self, named: Iterable[str]) -> None:
        self._named = {_origin(_checked(address)) for address in named}

    def page(self, address: str) -> Document:
        """A page that the user named."""
        try:
            return _wait_for(self._page(address))
        except _FAILURES as error:
            raise InputError(f"cannot read {_shown(address)}: {_cause(error)}") from None

    def search(self, searxng: str, query: str) -> list[Document]:
        """The top results' pages. The search engine's summary stands in for one that cannot be read."""
        try:
            return _wait_for(self._search(searxng, query))
        except (*_FAILURES, TypeError, AttributeError) as error:
            advice = _ADVICE.get(getattr(error, "status", 0), "is that a SearXNG server?")
            _logger.warning("the search at %s failed (%s); %s", _shown(searxng), _cause(error), advice)
            return []

    async def _search(self, searxng: str, query: str) -> list[Document]:
        endpoint = searxng.rstrip("/").removesuffix("/search") + "/search"
        _, body = await self._get(httpx.URL(endpoint, params={"q": query, "format": "json"}))
        results = json.loads(body)["results"][:PAGES_A_QUERY]
        hits = [Document(str(item["url"]), str(item.get("content") or "")) for item in results]
        return await asyncio.gather(*map(self._page_or_summary, hits))

    async def _page_or_summary(self, hit: Document) -> Document:
        try:
            return await self._page(hit.origin)
        except _FAILURES as error:
            _logger.warning("%s", printable(f"did not read {hit.origin}: {_cause(error)}"))
            return hit

    async def _page(self, address: str) -> Document:
        response, body = await self._get(httpx.URL(address))
        media = response.headers.get("content-type", "text/plain").lower()
        if "pdf" in media:
            text = pdf_text(body)
        elif "html" in media:
            text = html_text(body, response.charset_encoding)
        elif media.startswith("text/"):
            text = body.decode(response.charset_encoding or "utf-8", errors="replace")
        else:
            raise ValueError(f"it is {media}, not text")
        return Document(_shown(address), text)

    async def _get(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        # A proxy would resolve names by itself, and a compressed body can grow without bound.
        headers = {"Accept-Encoding": "identity", "User-Agent": "worldgen"}
        async with asyncio.timeout(FETCH_SECONDS):
            for _ in range(_REDIRECTS + 1):
                async with (
                    httpx.AsyncClient(trust_env=False, timeout=None) as client,
                    client.stream(
                        "GET",
                        await self._pinned(url),
                        headers={**headers, "Host": url.netloc.decode()},
                        extensions={"sni_hostname": url.raw_host.decode()},
                    ) as response,
                ):
                    if not response.has_redirect_location:
                        return response, await _body(response)
                    url = url.join(response.headers["location"])
        raise ValueError("it redirects too often")

    async def _pinned(self, url: httpx.URL) -> httpx.URL:
        """The URL with the address that was checked, so that a second look-up cannot give another."""
        if url.scheme not in ("http", "https"):
            raise ValueError("it is not an http or https address")
        if _origin(url) in self._named:
            return url
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        addresses = [ipaddress.ip_address(item[4][0]) for item in found]
        if not all(map(_is_public, addresses)):
            raise ValueError(f"{url.host} is a private address")
        return url.copy_with(host=str(min(addresses, key=lambda address: address.version)))


async def _body(response: httpx.Response) -> bytes:
    if not response.is_success:
        raise _Refused(response.status_code)
    if response.headers.get("content-encoding", "identity") != "identity":
        raise ValueError("it came compressed")
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) >= MAX_BYTES:
            break
    return bytes(body[:MAX_BYTES])


def _is_public(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _checked(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"{address} is not an address such as http://127.0.0.1:8888")
    return url


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _shown(address: str) -> str:
    return str(httpx.URL(address).copy_with(userinfo=b""))


def _cause(error: Exception) -> str:
    return f"no whole answer in {FETCH_SECONDS:g} s" if isinstance(error, TimeoutError) else str(error)


def _wait_for(work: Coroutine[Any, Any, _Result]) -> _Result:
    """In a thread of its own, since the caller may already be inside an event loop, as a notebook is."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()
