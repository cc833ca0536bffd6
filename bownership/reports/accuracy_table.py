"""A summary as rows of text, for the terminal and for the report."""

from bownership.metrics.summary import LONG_UNITS, Summary
from bownership.reports.terminal import aligned

COLUMNS = ("", "Borders", "Correct", "Percent", "95% interval", "Pixels right", "95% interval")
DAMAGE_NOTE = (
    "The change is in points from undamaged. Where its interval holds 0, it may well be chance."
)
_PRIOR_NOTE = (
    "The corner prior is a baseline that learns nothing: the owner is the side that T-junctions "
    "and sharp corners vote for. A pair without a vote counts as wrong."
)


def all_models(summary: Summary) -> list[Summary]:
    return [summary, *summary["other_models"], summary["prior"]]


def rows(figures: Summary) -> list[list[str]]:
    """The paper's table, and then a row for each folder."""
    groups = [*figures["scenes"].items(), ("all", figures)]
    groups += figures["folders"].items() if len(figures["folders"]) > 1 else []
    return [
        [
            name,
            str(group["borders"]),
            str(group["correct"]),
            *(text for measure in ("border", "pixel") for text in _with_interval(group, measure)),
        ]
        for name, group in groups
    ]


def notes(figures: Summary) -> list[str]:
    found = []
    if "pixel_change" in figures:
        pairs, pixels = ("{} ({})".format(*_change(figures, each)) for each in ("border", "pixel"))
        found.append(f"Against the first, in points: {pairs} of borders, {pixels} of pixels.")
    if figures.get("calibration_error") is not None:
        found.append(f"Expected calibration error: {figures['calibration_error']:.3f}.")
    if figures.get("occlusion_auc") is not None:
        found.append(f"Occlusion or not, AUC: {figures['occlusion_auc']:.3f}.")
    if (auc := figures.get("long_occlusion_auc")) is not None:
        found.append(f"On borders of {LONG_UNITS} units or more: {auc:.3f}.")
    if count := figures.get("images_with_own_proposals"):
        found.append(
            f"In {count} of {figures['images']} images the truth began as this model's own "
            "proposals, so these figures flatter it."
        )
    if "calibration_error" not in figures:
        found.append(_PRIOR_NOTE)
    return found


def as_text(summary: Summary) -> str:
    blocks = []
    for figures in all_models(summary):
        table = aligned([[figures["model"], *COLUMNS[1:]], *rows(figures)])
        blocks.append("\n".join([table, *notes(figures)]))
    if "degraded" in summary:
        blocks += [aligned(table) for table in damage_tables(summary)]
        blocks[-1] += f"\n{DAMAGE_NOTE}"
    return "\n\n".join(blocks)


def damage_tables(summary: Summary) -> list[list[list[str]]]:
    """For each model, a header and a row for each level."""
    return [
        [
            [clean["model"], "SSIM", "Pixels right", "Change", "95% interval"],
            ["undamaged", "1.000", _with_interval(clean, "pixel")[0], "", ""],
            *(
                [
                    row["name"],
                    f"{row['ssim']:.3f}",
                    f"{100 * row['pixel_accuracy']:.1f}",
                    *_change(row, "pixel"),
                ]
                for row in summary["degraded"]
                if row["model"] == clean["model"]
            ),
        ]
        for clean in all_models(summary)[:-1]
    ]


def _change(figures: Summary, measure: str) -> tuple[str, str]:
    found, interval = figures[f"{measure}_change"], figures[f"{measure}_change_interval"]
    return (
        "-" if found is None else f"{100 * found:+z.1f}",
        "-" if interval is None else f"{100 * interval[0]:+z.1f} to {100 * interval[1]:+z.1f}",
    )


def _with_interval(group: Summary, measure: str) -> tuple[str, str]:
    accuracy, interval = group[f"{measure}_accuracy"], group[f"{measure}_interval"]
    return (
        "-" if accuracy is None else f"{100 * accuracy:.1f}",
        "-" if interval is None else f"{100 * interval[0]:.1f}-{100 * interval[1]:.1f}",
    )
