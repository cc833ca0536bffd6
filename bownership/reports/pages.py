"""Renders the self-contained pages in `templates/`. Whatever goes into one is escaped."""

from typing import Any

PAGE_NAME = "index.html"


def render_page(template: str, **values: Any) -> bytes:
    import jinja2  # slow to import, and most runs write no page

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bownership.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["hex"] = lambda colour: "#" + bytes(colour).hex()
    # A file name need not be valid Unicode.
    return environment.get_template(template).render(values).encode(errors="replace")
