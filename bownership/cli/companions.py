"""The companion commands: segment, index, search and train-similarity."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bownership.cli import common
from bownership.cli.common import output_option, say
from bownership.cli.labelling import finish_folder
from bownership.core.reading import counted
from bownership.errors import InputError


def segment(
    photo: Annotated[Path, typer.Argument(help="A photo, or a folder of them.")],
    output: Annotated[Path, output_option("The mask, as FILE.png, or a folder.")],
    method: Annotated[str, typer.Option(help="learned, deep or redundancy.")] = "learned",
    regions: Annotated[int | None, typer.Option(min=1, help="How many regions to make.")] = None,
    plot: Annotated[
        Path | None,
        typer.Option(help="With redundancy: plot R against the number of segments, as SVG."),
    ] = None,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
    scheduler: common.SchedulerOption = None,
) -> None:
    """Make masks for photos that have none."""
    if plot and (method != "redundancy" or photo.is_dir()):
        raise InputError("--plot is for one photo with --method redundancy")
    if not photo.is_dir():
        from bownership.backbones.runtime import Runtime
        from bownership.files.outputs import Rule
        from bownership.pipeline.segment_files import segment_to_files
        from bownership.segmenters.table import load_segmenter

        segmenter = load_segmenter(method, Runtime.of(backbone, device))
        count = segment_to_files(
            photo, output, segmenter, regions, plot, Rule.OURS_ONLY.unless(force)
        )
        say(f"{counted(count, 'region')}. Wrote {output}" + f", {plot}" * bool(plot))
        return
    from bownership.pipeline.segment_files import segment_folder

    with common.progress_line() as progress:
        report = segment_folder(
            photo,
            output,
            method,
            regions=regions,
            backbone=backbone,
            device=device,
            force=force,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    finish_folder("Segmented", report, output)


def index(
    folder: Annotated[Path, typer.Argument(help="A folder of photos, with any subfolders.")],
    output: Annotated[Path, output_option("The index file to make or update.")],
    method: Annotated[
        str | None, typer.Option(help="combined, regions, learned or deep.  [default: combined]")
    ] = None,
    mask: Annotated[
        Path | None, typer.Option(help="With regions: masks, in place of Felzenszwalb's.")
    ] = None,
    similarity: Annotated[
        Path | None, typer.Option(help="With learned: a file from train-similarity.")
    ] = None,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
) -> None:
    """Index a folder of photos for search."""
    from bownership.search import build_index

    with common.progress_line() as progress:
        done = build_index(
            folder,
            output,
            method,
            masks=mask,
            similarity=similarity,
            backbone=backbone,
            device=device,
            force=force,
            jobs=jobs,
            progress=progress,
        )
    counts = f"{done.unchanged:,} unchanged, {done.removed:,} removed."
    common.finish(f"Indexed {counted(done.added, 'photo')} into {output}; {counts}", done.failures)


def search(
    index: Annotated[Path, typer.Argument(help="A file from the index command.")],
    photos: Annotated[
        list[Path] | None, typer.Argument(help="The photos to find more like.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many results for each photo.")] = 10,
    as_json: common.JsonOption = False,
    sheet: Annotated[Path | None, typer.Option(help="Draw the results in this picture.")] = None,
    duplicates: Annotated[
        bool, typer.Option("--duplicates", help="List the index's near-duplicates.")
    ] = False,
    mask: Annotated[Path | None, typer.Option(help="With regions: the photos' masks.")] = None,
    backbone: common.BackboneOption = None,
    device: common.DeviceOption = None,
    force: common.ForceOption = False,
) -> None:
    """Find similar pictures, or near-duplicates."""
    from bownership.files.outputs import Guard, Rule
    from bownership.search import Index
    from bownership.search.contact_sheet import CONTACT_SHEET, encode_contact_sheet

    if duplicates == bool(photos):
        raise InputError("give either photos to search for, or --duplicates")
    opened = Index(index, backbone, device)
    inputs = [*(photos or ()), mask, *opened.files()] if sheet else []
    picture = sheet and Guard(Rule.OURS_ONLY.unless(force), inputs).claim(sheet, CONTACT_SHEET)
    answer: list[object]
    if photos:
        found = [(photo, opened.search(photo, top, mask)) for photo in photos]
        answer = [
            {
                "query": str(photo),
                "results": [{"path": str(m.path), "score": m.score} for m in matches],
            }
            for photo, matches in found
        ]
        lines = [
            "\n".join([str(photo), *(f"  {m.score:6.3f}  {m.path}" for m in matches)])
            for photo, matches in found
        ]
        rows = [
            [(photo, photo.name), *((m.path, f"{m.score:.2f} {m.path.name}") for m in ms)]
            for photo, ms in found
        ]
    else:
        groups = opened.duplicates()
        answer = [{"paths": list(map(str, group))} for group in groups]
        lines = [
            *("\n".join(map(str, group)) for group in groups),
            f"{counted(len(groups), 'group')} of near-duplicates.",
        ]
        rows = [[(path, path.name) for path in group] for group in groups]
    if picture:
        picture.write(encode_contact_sheet(picture.ending, rows))
    say(json.dumps(answer) if as_json else "\n\n".join(lines))


def train_similarity(
    source: Annotated[
        Path,
        typer.Argument(
            help="A folder with a subfolder for each class, or a CSV of image_a,image_b,similar."
        ),
    ],
    output: Annotated[Path, output_option("The file to write, for index --similarity.")],
    seed: Annotated[int, typer.Option(min=0, help="Chooses the held-out pairs.")] = 0,
    force: common.ForceOption = False,
    jobs: common.JobsOption = None,
) -> None:
    """Teach search's learned method what you count as similar."""
    from bownership.files.outputs import Guard, Rule
    from bownership.reports.terminal import aligned
    from bownership.search import learning
    from bownership.search.learned import SIMILARITY_FILE

    pairs = learning.read_pairs(source, seed)
    inputs = [source, *(photo for photo in pairs.photos if isinstance(photo, Path))]
    file = Guard(Rule.OURS_ONLY.unless(force), inputs).claim(output, SIMILARITY_FILE)
    with common.progress_line() as progress:
        trained = learning.train_similarity(pairs, seed, jobs, progress)
    file.write(trained.method.encode())
    ranking = [
        [
            m.feature,
            *(f"{v:.2f}" for v in (m.independence, m.correlation, m.milliseconds, m.value)),
            "yes" if m.feature in trained.method.features else "no",
        ]
        for m in trained.ranking
    ]
    say(
        aligned([["Feature", "Independence", "Correlation", "Cost, ms", "Merit", "Kept"], *ranking])
        + "\n"
    )
    figures = [
        [part, *(f"{v:.3f}" for v in values)]
        for part, values in trained.precision_and_recall.items()
    ]
    say(aligned([["Pairs", "Precision", "Recall"], *figures]) + f"\n\nWrote {output}")
