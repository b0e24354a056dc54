"""The addresses by which another device may reach this machine."""

import re
import socket
from dataclasses import dataclass

import psutil
import segno

_VIRTUAL = re.compile(r"vbox|virtual|vmware|vmnet|vethernet|docker|br-|veth|vpn|tun|tap|wg|tailscale|zerotier", re.I)
_UNLIKELY = ("169.254.", "192.168.56.", "100.", "172.", "10.")
"""The least likely first: no router answered, VirtualBox, VPNs, containers. Home routers hand out 192.168."""


@dataclass(frozen=True)
class Address:
    ip: str
    adapter: str


def lan_addresses() -> list[Address]:
    """The likeliest first. It is empty while this machine is on no network."""
    states = psutil.net_if_stats()
    found = [
        Address(one.address, adapter)
        for adapter, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if one.family == socket.AF_INET and not one.address.startswith("127.")
        if adapter in states and states[adapter].isup
    ]
    return sorted(found, key=_likelihood, reverse=True)


def qr_code(link: str) -> str:
    """As a data URI."""
    return segno.make(link).svg_data_uri(scale=8, light="white")


def _likelihood(address: Address) -> int:
    if _VIRTUAL.search(address.adapter):
        return -1
    return next((place for place, start in enumerate(_UNLIKELY) if address.ip.startswith(start)), len(_UNLIKELY))
