"""Self-contained HTML pages. Every function takes text and escapes it, unless it says HTML."""

from collections.abc import Iterable, Sequence

from bownership.files.markup import escape

_STYLE = """
body { margin: 0 auto; padding: 8px 24px 48px; max-width: 1280px; color: #1c2127; background: #fff;
  font: 15px/1.45 system-ui, sans-serif; }
h2 { margin-top: 36px; border-bottom: 1px solid #d8dce1; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 8px 0; }
th, td { padding: 4px 8px; text-align: right; border-bottom: 1px solid #e6e9ec; }
th { color: #55606c; font-weight: 600; }
th:first-child, td:first-child { text-align: left; }
td + td { white-space: nowrap; }
figure { margin: 0; }
figcaption, p { color: #55606c; overflow-wrap: anywhere; }
img, svg { max-width: 100%; height: auto; }
.row { display: flex; flex-wrap: wrap; gap: 16px 32px; align-items: flex-start; }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(380px, 1fr)); gap: 20px; }
.gallery img { width: 100%; max-height: 420px; object-fit: contain; background: #f1f3f5; }
.swatch { display: inline-block; width: 22px; height: 14px; margin: 0 4px -2px;
  border: 1px solid #0003; }
"""


def page(title: str, sections: Iterable[str]) -> bytes:
    """`sections` are HTML."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>\n"
        + "\n".join(sections)
        + "\n</body></html>\n"
    ).encode()


def heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


class Html(str):
    """A table cell that is already HTML."""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(cells: Sequence[object], tag: str) -> str:
        texts = (cell if isinstance(cell, Html) else escape(cell) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"


def figure(content: str, caption: str) -> str:
    """`content` is HTML."""
    return f"<figure>{content}<figcaption>{escape(caption)}</figcaption></figure>"


def picture(address: str, description: str) -> str:
    return f'<img src="{address}" alt="{escape(description)}">'


def swatch(colour: Sequence[int]) -> str:
    return f'<span class="swatch" style="background:#{bytes(colour).hex()}"></span>'


def group(parts: Iterable[str], layout: str = "row") -> str:
    """`parts` are HTML, and the layout is "row" or "gallery"."""
    return f'<div class="{layout}">' + "".join(f"<div>{part}</div>" for part in parts) + "</div>"
