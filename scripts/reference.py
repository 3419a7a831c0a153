#!/usr/bin/python3
"""Writes the manual's generated tables again, from the built code. With --check, fails if any would change."""

import re
import subprocess
import sys
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

DOCS = Path(__file__).resolve().parent.parent / "docs"


def printed(*arguments: str) -> str:
    return subprocess.check_output(["subcat", *arguments], text=True)


def shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return (
        f"{value:g}" if isinstance(value, float) else str(getattr(value, "value_nick", "" if value is None else value))
    )


def property_table(name: str) -> str:
    element = Gst.ElementFactory.make(name)
    own = [spec for spec in element.list_properties() if spec.owner_type == element.__gtype__]
    rows = [f"| `{spec.name}` | {shown(element.get_property(spec.name))} | {spec.blurb} |\n" for spec in own]
    return "| Property | Default | Meaning |\n|---|---|---|\n" + "".join(rows)


def with_table(page: str, after: str, table: str) -> str:
    """Replaces the first table that follows `after` and has the same heading."""
    start = page.index(table.splitlines()[0], page.index(after))
    return page[:start] + re.sub(r"\A(\|.*\n)+", lambda _: table, page[start:])


def pages() -> dict[str, str]:
    Gst.init(None)
    elements = (DOCS / "elements.md").read_text()
    for feature in Gst.Registry.get().get_feature_list_by_plugin("subcat"):
        elements = with_table(elements, f"\n## {feature.name}\n", property_table(feature.name))
    data = with_table((DOCS / "data.md").read_text(), "", printed("check", "--formats"))
    return {"elements.md": elements, "data.md": data, "options.md": printed("reference", "markdown")}


def main() -> None:
    for name, text in pages().items():
        if sys.argv[1:] != ["--check"]:
            (DOCS / name).write_text(text)
        elif (DOCS / name).read_text() != text:
            sys.exit(f"docs/{name} is out of date: run ./dev docs")


if __name__ == "__main__":
    main()
