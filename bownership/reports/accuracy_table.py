"""A summary as rows of text, for the terminal and for the report."""

from bownership.metrics.summary import LONG_UNITS, Summary
from bownership.reports.terminal import aligned

COLUMNS = ("", "Borders", "Correct", "Percent", "95% interval", "Pixels right", "95% interval")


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
        found.append("A pair for which the corners give no vote counts as wrong.")
    return found


def as_text(summary: Summary) -> str:
    blocks = []
    for figures in all_models(summary):
        table = aligned([[figures["model"], *COLUMNS[1:]], *rows(figures)])
        blocks.append("\n".join([table, *notes(figures)]))
    if "degraded" in summary:
        damaged = [
            [
                f"{r['model']}, {r['damage']} {r['level']}",
                f"{r['ssim']:.3f}",
                f"{100 * r['pixel_accuracy']:.1f}",
            ]
            for r in summary["degraded"]
        ]
        blocks.append(aligned([["Damage", "SSIM", "Pixels right"], *damaged]))
    return "\n\n".join(blocks)


def _with_interval(group: Summary, measure: str) -> tuple[str, str]:
    accuracy, interval = group[f"{measure}_accuracy"], group[f"{measure}_interval"]
    return (
        "-" if accuracy is None else f"{100 * accuracy:.1f}",
        "-" if interval is None else f"{100 * interval[0]:.1f}-{100 * interval[1]:.1f}",
    )
