"""The overlay as vectors, over an embedded copy of the photo."""

from bownership import drawing
from bownership.arrays import Array
from bownership.exports.format import FileExport
from bownership.exports.subject import Subject
from bownership.files.markup import data_address, escape
from bownership.files.outputs import OutputKind


def path_data(points: Array) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def teeth_data(figure: drawing.Figure) -> str:
    return "".join(path_data(tooth) + "Z" for tooth in figure.teeth)


def _encode(subject: Subject, ending: str) -> bytes:
    result = subject.result
    has_mask = any(m is not None for m in (subject.given_mask, result.traced, result.source.mask))
    from_mask = has_mask and not subject.has_photo
    background = drawing.shade_regions(subject.full_size_mask) if from_mask else subject.photo
    width, height = result.size or background.size
    band = drawing.band_width((width, height), len(result.borders))
    strip = drawing.LEGEND_SHARE * max(width, height)
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height + strip:g}" viewBox="0 0 {width} {height + strip:g}" '
        'font-family="sans-serif">',
        f'<image width="{width}" height="{height}" preserveAspectRatio="none" '
        f'xlink:href="{data_address(background, drawing.LONGEST_SIDE)}"/>',
        '<g fill="none" stroke-linejoin="round">',
    ]
    for border, stroke in zip(result.borders, result.strokes(), strict=True):
        figure = drawing.outline_figure(stroke.points, band)
        colour = "#" + bytes(stroke.colour).hex()
        parts.append(f"<g><title>{escape(result.describe(border))}</title>")
        if stroke.owned:
            parts.append(
                f'<path d="{path_data(figure.band)}" stroke="{colour}" stroke-width="{band:.2f}"/>'
            )
            parts.append(f'<path d="{teeth_data(figure)}" fill="{colour}"/>')
        parts.append(
            f'<path d="{path_data(figure.line)}" stroke="black" stroke-width="{band / 2.5:.2f}"/>'
        )
        parts.append("</g>")
    parts += ["</g>", *(_mark(mark, band) for mark in result.marks())]
    letters = min(0.55 * strip, 1.8 * width / len(drawing.LEGEND))  # to fit a tall picture too
    parts.append(
        f'<rect y="{height}" width="{width}" height="{strip:g}" fill="white"/>'
        f'<text x="{letters:.2f}" y="{height + 0.7 * strip:.2f}" font-size="{letters:.2f}">'
        f"{drawing.LEGEND}</text>"
    )
    return "\n".join([*parts, "</svg>\n"]).encode()


def _mark(mark: drawing.Mark, band: float) -> str:
    (x, y), size = mark.point, drawing.MARK_TEXT * band
    return (
        f'<circle cx="{x:g}" cy="{y:g}" r="{drawing.MARK_RADIUS * band:.2f}" '
        f'fill="#{bytes(mark.colour).hex()}" stroke="white" stroke-width="{band / 4:.2f}"/>'
        f'<text x="{x:g}" y="{y + 0.36 * size:.2f}" font-size="{size:.2f}" fill="white" '
        f'text-anchor="middle">{mark.letter}</text>'
    )


SVG = FileExport(kind=OutputKind("SVG overlay", (".svg",)), encode=_encode)
