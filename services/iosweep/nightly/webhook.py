"""Posts a night's verdict in Slack's format. The address is a secret, and is never shown."""

import html
import logging
from contextlib import suppress
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from iosweep.analysis.regression.report import Report, problems, sections
from iosweep.errors import ServiceError
from iosweep.nightly.markdown import title
from iosweep_model import InputError

TIMEOUT_S = 10.0

_RETRY = Retry(
    total=3,
    allowed_methods=["POST"],
    status_forcelist=[408, 429, 500, 502, 503, 504],
    backoff_factor=1,
    retry_after_max=30,
    raise_on_status=False,
)
_MOST_LINES = 12
_LONGEST_LINE = 300  # so that all of them stay within the 4,000 characters that Slack advises


class Webhook:
    def __init__(self, url: str) -> None:
        self._url = url.strip()
        with suppress(ValueError):
            parts = urlsplit(requests.Request("POST", self._url).prepare().url or "")
            if parts.scheme in ("http", "https") and parts.hostname:
                self._host = parts.hostname
                return
        raise InputError(
            "The webhook (--webhook or IOSWEEP_WEBHOOK_URL) is not an http:// or https:// address."
        )

    def post(self, report: Report) -> None:
        """Raises ServiceError once the retries are spent."""
        logging.getLogger("urllib3.connectionpool").addFilter(_is_an_error)  # the rest quote paths
        with requests.Session() as session:
            session.mount("http://", HTTPAdapter(max_retries=_RETRY))
            session.mount("https://", HTTPAdapter(max_retries=_RETRY))
            try:
                with session.post(
                    self._url,
                    json={"text": message(report)},
                    timeout=TIMEOUT_S,
                    allow_redirects=False,
                    stream=True,  # the reply's body is of no use, however long it goes on
                ) as reply:
                    if reply.status_code < 300:
                        return
                    cause = f"it answered with status {reply.status_code}"
            except requests.exceptions.SSLError:
                cause = "no trusted TLS connection could be made"
            except (OSError, ValueError):
                cause = "it did not answer"
        raise ServiceError(f"The report was not posted to the webhook at {self._host}: {cause}.")


def is_news(report: Report) -> bool:
    """A night on which no result moved is not, nor one that someone has just accepted."""
    return not report["accepted"] and (report["verdict"] != "passed" or bool(sections(report)))


def message(report: Report) -> str:
    found = [
        f"{heading}: {finding['summary']}"
        for heading, findings in sections(report)
        for finding in findings
    ]
    worse = len(report["regressions"])
    lines = [*found[:worse], *problems(report), *found[worse:], *report["warnings"]]
    if rest := lines[_MOST_LINES:]:
        lines[_MOST_LINES:] = [f"and {len(rest)} more, in the report"]
    # These three entities keep a spec's name from becoming a link, or a call to the whole channel.
    bullets = (f"• {html.escape(line[:_LONGEST_LINE], quote=False)}" for line in lines)
    return "\n".join([f"*iosweep · {title(report)}*", *bullets])


def _is_an_error(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.ERROR
