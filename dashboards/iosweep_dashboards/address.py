"""The URL, which holds all of a page's state. Nothing in it is trusted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

from iosweep_model import InputError, suggestion

Setting = str | int | Sequence[str] | None

_LONGEST = 16_000


def href(path: str, /, **settings: Setting) -> str:
    """A setting of None is left out, and a list is repeated."""
    query = urlencode({k: v for k, v in settings.items() if v is not None}, doseq=True, safe=",:")
    return f"{path}?{query}" if query else path


@dataclass(frozen=True)
class Address:
    path: str
    settings: dict[str, list[str]]

    @classmethod
    def parse(cls, text: str) -> "Address":
        if len(text) > _LONGEST:
            raise InputError(
                f"This address has {len(text):,} characters; {_LONGEST:,} is the most."
            )
        path, _, query = text.encode(errors="replace").decode().partition("?")
        return cls("/" + path.strip("/"), parse_qs(query))

    def all(self, name: str) -> list[str]:
        return list(dict.fromkeys(self.settings.get(name, ())))

    def get(self, name: str) -> str | None:
        return self.settings.get(name, [None])[-1]

    def choice(self, name: str, options: Collection[str], default: str) -> str:
        chosen = self.get(name)
        if chosen is not None and chosen not in options:
            hint = suggestion(chosen, options)
            raise InputError(f"{name}={chosen[:100]!r} is not one of the choices here.{hint}")
        return chosen or default

    def integer(self, name: str, default: int) -> int:
        text = self.get(name)
        return default if text is None else whole_number(name, text)

    def changed(self, **settings: Setting) -> str:
        """This address, with other values for some settings."""
        return href(self.path, **{**self.settings, **settings})


def whole_number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) <= 9):
        raise InputError(f"{name}={text[:100]!r} is not a whole number of up to nine digits.")
    return int(text)
