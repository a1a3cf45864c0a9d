"""The templates, set up so that users' text stays text."""

import re
from pathlib import Path
from typing import Any

import jinja2


def markdown(text: object) -> str:
    """One line that Markdown shows as written."""
    return re.sub(r"[\\`*{}\[\]<>#|~&$]|\b_|_\b", lambda mark: f"&#{ord(mark[0])};", " ".join(str(text).split()))


_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=jinja2.select_autoescape(["html.jinja"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_environment.filters.update(md=markdown, n="{:,}".format, percent="{:.1%}".format)


def render(template: str, **values: Any) -> str:
    return _environment.get_template(f"{template}.jinja").render(values)
