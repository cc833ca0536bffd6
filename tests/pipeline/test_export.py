import pytest

import bownership
from bownership.exports.table import EXPORTS
from tests.helpers import MASK, PHOTO, pixels


def test_export_follows_a_moved_folder_and_asks_for_what_is_missing(cli, saved, folder, tmp_path):
    moved = folder.rename(tmp_path / "moved")
    cli("export", moved / "out/a.json", "--to", "ora", "-o", "a.ora")
    assert "is an input" in cli.fails(
        "export", moved / "out/a.json", "--to", "map", "-o", moved / "masks/coffee.png"
    )
    bownership.save(bownership.label(pixels(PHOTO), pixels(MASK)), tmp_path / "b.json")
    assert "--mask" in cli.fails("export", "b.json", "--to", "map", "-o", "m.png")
    assert "--photo" in cli.fails("export", "b.json", "--to", "ora", "-o", "b.ora", "--mask", MASK)
    assert "another mask" in cli.fails(
        "export", "b.json", "--to", "map", "-o", "m.png", "--mask", MASK.with_stem("camera")
    )


@pytest.mark.parametrize("to", EXPORTS)
def test_an_ending_that_contradicts_the_format_is_refused(cli, saved, tmp_path, to):
    line = cli.fails("export", saved, "--to", to, "-o", "fig.pdf", "--force")
    assert EXPORTS[to].kind.endings[0] in line
    assert not (tmp_path / "fig.pdf").exists()
    assert to in cli("export", "--help").out


def test_errors_name_pythons_arguments(tmp_path):
    bownership.save(bownership.label(None, pixels(MASK)), tmp_path / "a.json")
    with pytest.raises(bownership.InputError, match="give it with `mask=`"):
        bownership.export(tmp_path / "a.json", "map", tmp_path / "a.png")
