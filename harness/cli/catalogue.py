"""`list`."""

from harness.cli.common import Json
from harness.cli.output import publish


def catalogue(json: Json = False) -> None:
    """Show the built-in schedulers, with their options, and the built-in workloads."""
    from harness.catalogue.built_in import BUILT_IN
    from harness.catalogue.names import join_options
    from harness.catalogue.schedulers import find_scheduler
    from harness.catalogue.workloads import FAMILY, RENDERED, SYNTHETIC
    from harness.report.document import Document, Section, Table
    from harness.sim.families import FAMILIES

    schedulers = {name: find_scheduler(name).settable() for name in BUILT_IN}
    rows = [
        [name, join_options("", {key: str(value).lower() for key, value in options.items()})]
        for name, options in schedulers.items()
    ]
    kinds = {"synthetic": list(SYNTHETIC), "rendered": list(RENDERED)}
    kinds["situations"] = [FAMILY + name for name in FAMILIES]
    sections = [
        Section(
            "Schedulers", [Table(["Name", "Options, to write after the name"], rows, labels=2)]
        ),
        Section("Workloads", [f"{kind}: {', '.join(names)}" for kind, names in kinds.items()]),
    ]
    publish(
        {"schedulers": schedulers, "workloads": kinds}, Document("Built in", "", sections), json
    )
