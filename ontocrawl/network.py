"""The TLS and proxy rules of every connection, so that a crawl and a one-off call trust and reach the same hosts."""

import contextlib
import os
import ssl
import sys
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from ontocrawl.errors import InputError

if TYPE_CHECKING:
    import requests


def tls_context() -> ssl.SSLContext:
    """Trusts the operating system's authorities, and those in the file that SSL_CERT_FILE names."""
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # These are the certificates that truststore would use, but it parses them anew for each connection.
        context = ssl.create_default_context()
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if named := os.environ.get("SSL_CERT_FILE"):
            with contextlib.suppress(OSError):  # As OpenSSL does. Fewer hosts are then trusted, never more.
                context.load_verify_locations(named)
    context.set_alpn_protocols(["http/1.1"])
    return context


def proxy_for(url: str) -> str | None:
    """The proxy that http_proxy, https_proxy, all_proxy and no_proxy, or else the system's settings, give a URL."""
    parts, proxies = urlsplit(url), getproxies()
    name = parts.scheme if parts.scheme in proxies else "all"
    # To a proxy, loopback is its own machine, so browsers never send it there.
    if name not in proxies or _is_loopback(parts.hostname or "") or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    proxy = proxies[name] if "://" in proxies[name] else f"http://{proxies[name]}"
    with contextlib.suppress(ValueError):
        address = urlsplit(proxy)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return proxy
    # The value is not shown, as it may hold a password.
    raise InputError(f"The variable {name}_proxy is not an HTTP proxy. Set it to http://HOST:PORT, or unset it.")


def session() -> "requests.Session":
    """A session for one-off calls. It keeps to the rules above, and reads neither ~/.netrc nor certifi's list."""
    import requests

    class Adapter(requests.adapters.HTTPAdapter):
        def send(self, request: requests.PreparedRequest, *arguments: Any, **options: Any) -> requests.Response:
            proxy = proxy_for(request.url or "")
            options["proxies"] = {"all": proxy} if proxy else {}
            return super().send(request, *arguments, **options)

        def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
            host, _ = super().build_connection_pool_key_attributes(*arguments, **options)
            return host, {"ssl_context": tls_context()} if host["scheme"] == "https" else {}

        def cert_verify(self, *arguments: Any, **options: Any) -> None:
            """The context verifies. This would add certifi's authorities to it."""

    made = requests.Session()
    made.trust_env = False
    for scheme in ("http://", "https://"):
        made.mount(scheme, Adapter())
    return made


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
