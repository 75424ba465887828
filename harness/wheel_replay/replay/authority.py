"""A certificate authority that only our containers trust, so that the gateway can answer https requests."""

import socket
lazy import ssl

lazy import trustme

from wheel_replay.sources.cache import Cache, key_of


class Authority:
    def __init__(self, cache: Cache) -> None:
        certificate, key = cache.remember(key_of("authority"), _new_authority)
        self.certificate: bytes = certificate.encode()
        self._key: bytes = key.encode()

    def accept(self, connection: socket.socket, host: str) -> socket.socket:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        trustme.CA.from_pem(self.certificate, self._key).issue_cert(host).configure_cert(context)
        return context.wrap_socket(connection, server_side=True)


def _new_authority() -> list[str]:
    authority = trustme.CA(organization_name="wheel-replay")
    return [authority.cert_pem.bytes().decode(), authority.private_key_pem.bytes().decode()]
