"""The templates. Everything put into one is escaped, so users' text stays text."""

from functools import cache
from typing import Any

import msgspec
import segno
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from crosstrain.core.phrases import amount, counted, figure, listed, percent
from crosstrain.files.loader import SUFFIXES, ZIP
from crosstrain.files.source import LARGEST_FILE
from crosstrain.web.forms import fields_of

# For a form that takes dropped files: which of a folder's to send, and how many bytes in all.
DROP_LIMITS = {"data-drop": " ".join(each for each in SUFFIXES if each != ZIP), "data-largest": LARGEST_FILE}


def qr_code(url: str) -> Markup:
    return Markup(segno.make(url).svg_inline(omitsize=True, light="#fff", border=3, title="QR code of the link"))


def as_text(value: object) -> str:
    """A value that a button carries whole, for `Form.carried` to read back."""
    return msgspec.json.encode(value).decode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"percent": percent, "listed": listed, "counted": counted, "qr_code": qr_code}
    templates.filters |= {"carried": as_text, "fields": lambda request: as_text(fields_of(request))}
    templates.filters |= {"amount": amount, "figure": figure}
    templates.globals["drop_limits"] = DROP_LIMITS
    return templates


def render(template: str, /, **values: Any) -> str:
    return _templates().get_template(f"{template}.html").render(values)


def fragment(template: str, macro: str, /, *arguments: Any) -> str:
    return str(getattr(_templates().get_template(f"{template}.html").module, macro)(*arguments))
