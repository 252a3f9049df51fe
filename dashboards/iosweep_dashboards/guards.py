"""Whom the server answers, and what its pages may load."""

import re
from collections.abc import Collection, Sequence

from flask import Flask, Response, request

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "[::1]"})
_PORT = re.compile(r":\d*$")


def add_guards(server: Flask, hosts: Collection[str], script_hashes: Sequence[str]) -> None:
    allowed = _LOOPBACK | {_PORT.sub("", host.lower()) for host in hosts}
    # Plotly's parallel coordinates compile their WebGL commands, and so need eval.
    policy = (
        f"default-src 'self'; script-src 'self' 'unsafe-eval' {' '.join(script_hashes)}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )

    def refuse_other_hosts() -> Response | None:
        """Or any web site could read the results, by pointing its own name at this address."""
        if _PORT.sub("", request.headers.get("Host", "").lower()) in allowed:
            return None
        message = "This dashboard does not answer to that host name. See --allowed-hosts.\n"
        return Response(message, 403, mimetype="text/plain")

    server.before_request_funcs.setdefault(None, []).insert(0, refuse_other_hosts)

    @server.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    @server.get("/healthz")
    def healthz() -> Response:
        return Response("ok\n", mimetype="text/plain")
