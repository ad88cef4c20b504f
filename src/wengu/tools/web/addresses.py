"""Keeping a URL that a model chose away from this machine and its private networks."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from wengu.core.errors import ToolError
from wengu.core.patterns import Pattern
from wengu.home.sections.web import Allowance
from wengu.tools.kit import Kit

Address = IPv4Address | IPv6Address

MAX_URL_CHARACTERS = 65_536

_PORTS = {"http": 80, "https": 443}
_NUMERIC_HOST = Pattern(r"[0-9][0-9a-fx.]*")
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# `is_global` lets these through, some only on older Pythons: protocol assignments, 6to4 and its
# relays, Azure's host service, and documentation.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "2002::/16", "192.88.99.0/24", "168.63.129.16/32", "3fff::/20"))
)


class AddressGuard:
    def __init__(self, kit: Kit) -> None:
        self._allowed = [Allowance.parse(entry) for entry in kit.settings.web.allow]

    async def check(self, url: str) -> list[str]:
        """Return the addresses that may be dialled for this URL. A second look-up could give others."""
        target = parse_url(url)
        host, port = host_of(target), port_of(target)
        addresses = await addresses_of(host)
        if not all(is_public(address) or self._allows(host, address, port) for address in addresses):
            raise ToolError(
                f"Refused: {host} is a private or local address. The user can allow it by adding "
                f'"{target.netloc.decode()}" to the setting web.allow.'
            )
        return [str(address) for address in addresses]

    def _allows(self, host: str, address: Address, port: int) -> bool:
        return any(
            place == host if isinstance(place, str) else address in place
            for place, allowed_port in self._allowed
            if allowed_port in (None, port)
        )


def parse_url(url: str) -> httpx2.URL:
    """No message repeats the URL, which may be a secret."""
    if len(url) > MAX_URL_CHARACTERS:
        raise ToolError(f"Refused: the URL is longer than the limit of {MAX_URL_CHARACTERS:,} characters.")
    try:
        parsed = httpx2.URL(url.strip())
        has_host = parsed.host != "" and "%" not in parsed.host
        is_web = parsed.scheme in _PORTS and has_host and 0 < port_of(parsed) < 2**16
    except (httpx2.InvalidURL, ValueError):
        is_web = False
    if not is_web:
        raise ToolError("Refused: that is not a valid http:// or https:// URL.")
    return parsed


def host_of(url: httpx2.URL) -> str:
    return url.raw_host.decode().lower().rstrip(".")


def port_of(url: httpx2.URL) -> int:
    return _PORTS[url.scheme] if url.port is None else url.port


def is_public(address: Address) -> bool:
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _SPECIAL)


async def addresses_of(host: str) -> list[Address]:
    if literal := _literal(host):
        return [literal]
    try:
        found = await resolve(host)
    except (OSError, UnicodeError) as error:
        raise ToolError(f"Cannot find the host {host}. Check the name and the network.") from error
    return list(dict.fromkeys(_unmapped(ip_address(text)) for text in found))


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


def _literal(host: str) -> Address | None:
    with suppress(ValueError):
        return _unmapped(ip_address(host))
    if _NUMERIC_HOST.fullmatch(host):  # 2130706433, 0x7f.1 and 127.1 are addresses too
        with suppress(OSError):
            return IPv4Address(socket.inet_aton(host))
    return None


def _unmapped(address: Address) -> Address:
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
