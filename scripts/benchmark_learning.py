"""Times `train`, `evaluate` and `import`."""

from timing import command, show


def learning(data):
    for name, arguments in {
        "`train`, 100 images": ["train", data / "berkeley/train", "-o", "a.npz"],
        "`evaluate`, 313 images": ["evaluate", data / "nyu/test"],
    }.items():
        show(name, command(*arguments), "`--jobs 1`", command(*arguments, "--jobs", 1))


def scoring(data):
    folder = data / "berkeley/test"
    plain = command("evaluate", folder)
    show("`evaluate`, 50 images", plain)
    command("label", folder, "-o", "owners")
    command("edges", folder, "-o", "maps")
    for name, options in {
        "`--predictions` of owners": ["--predictions", "owners"],
        "`--predictions` of edges": ["--predictions", "maps"],
        "`--report`": ["--report", "report"],
        "`--degrade`": ["--degrade"],
    }.items():
        show(f"With {name}", command("evaluate", folder, *options), "without", plain)
    show("`import doc`, 12 images", command("import", "doc", data / "doc", folder, "-o", "doc"))


PARTS = (learning, scoring)
