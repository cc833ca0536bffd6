"""Formats that people bring and bownership does not read, with what to do about each."""

from pathlib import Path

from bownership.errors import InputError

_AS_PICTURE = "export it as PNG, TIFF or JPEG"
_AS_ARRAY = "save the one array that you need as .npy"
_UNREAD = {
    (".exr",): ("an OpenEXR file", "save the channel that you need as a float TIFF or as .npy"),
    (".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".rw2"): ("a raw photo", _AS_PICTURE),
    (".jxl",): ("a JPEG XL file", _AS_PICTURE),
    (".kra", ".ora", ".xcf"): ("a file of layers", _AS_PICTURE),
    (".pdf", ".svg"): ("a vector drawing", _AS_PICTURE),
    (".dcm", ".nii", ".nii.gz", ".nrrd"): ("a medical volume", "save one slice as PNG or .npy"),
    (".h5", ".hdf5", ".npz"): ("an archive of arrays", _AS_ARRAY),
    (".pkl", ".pt", ".pth"): ("a pickle", _AS_ARRAY),
    (".avi", ".mkv", ".mov", ".mp4"): ("a video", "save its frames as PNG or JPEG"),
    (".zip",): ("a ZIP archive", "unpack it first"),
}
UNREAD_ENDINGS = tuple(ending for endings in _UNREAD for ending in endings)


def refuse_unread(path: Path) -> None:
    for endings, (what, advice) in _UNREAD.items():
        if path.name.lower().endswith(endings):
            raise InputError(f"is {what}, which bownership does not read; {advice}")
