"""Pools the matches on single images into curves, and ODS, OIS and AP."""

from collections.abc import Mapping

import numpy as np

from bownership.arrays import Array
from bownership.metrics import edge_matching as counts
from bownership.metrics.resampling import resampled_interval
from bownership.metrics.summary import Summary

# The columns that give recall, and those that give precision.
MEASURES = {
    "edge": [counts.FOUND, counts.LABELLED, counts.TRUE, counts.PREDICTED],
    "oriented": [counts.FOUND, counts.LABELLED, counts.TRUE_RIGHT, counts.PREDICTED],
    "strict": [counts.FOUND_RIGHT, counts.LABELLED, counts.TRUE_RIGHT, counts.PREDICTED],
}
Tables = Mapping[str, Array]  # by method, the (images, thresholds, 6) counts


def summarise_edges(tables: Tables) -> Summary:
    """The first method's figures, with those of any others and their change from it."""
    base = next(iter(tables.values()))
    first, *others = (
        {"model": name, "images": len(table)}
        | {
            measure: _figures(table[..., columns])
            | ({} if table is base else _change(np.stack([base, table], 1)[..., columns]))
            for measure, columns in MEASURES.items()
        }
        for name, table in tables.items()
    )
    return {**first, "other_models": others}


def curve(totals: Array) -> tuple[Array, Array, Array]:
    """Recall, precision and F, from counts whose last axis has a measure's four columns."""
    recall, precision = np.moveaxis(totals[..., ::2] / np.maximum(totals[..., 1::2], 1), -1, 0)
    return recall, precision, 2 * recall * precision / np.maximum(recall + precision, 1e-12)


def _figures(table: Array) -> Summary:
    recall, precision, f = curve(table.sum(axis=0))
    at_own_best = table[np.arange(len(table)), curve(table)[2].argmax(axis=1)]
    order = np.argsort(recall)
    sampled = np.interp(np.linspace(0, 1, 101), recall[order], precision[order], left=0, right=0)
    return {
        "ods": float(f.max()),
        "ois": float(curve(at_own_best.sum(axis=0))[2]),
        "ap": float(sampled.sum() / 100),
        "threshold": float(counts.THRESHOLDS[f.argmax()]),
        "ods_interval": resampled_interval(table, lambda total: float(curve(total)[2].max())),
    }


def _change(both: Array) -> Summary:
    def gain(totals: Array) -> float:
        before, after = curve(totals)[2].max(axis=1)
        return float(after - before)

    return {
        "ods_change": gain(both.sum(axis=0)),
        "ods_change_interval": resampled_interval(both, gain, least=-1),
    }
