"""MkDocs hooks: the checkout's pages, and a reference made from the code."""

import collections
import inspect
import json
import os
import pathlib
import pkgutil
import re
import subprocess
import sys
from typing import Any

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

_ROOT = pathlib.Path(__file__).parents[1]
_RECORDS = _ROOT / "tests" / "golden"


class MarkdownDocstrings(griffe.Extension):
    """Markdown would quote an example's `>>>`, and join a call's arguments."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if not obj.docstring:
            return
        text = re.sub(
            r"(?m)^>>> .*(\n.+)*", "```\n\\g<0>\n```", obj.docstring.value
        )
        obj.docstring.value = re.sub(
            r"(?m)^Call arguments:(\n.+)*",
            lambda found: re.sub(r"(?m)^ {4}(?=\S)", "    - ", found[0]),
            text,
        )


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Takes the README and all that it leads to, under their own paths.

    So the same links work in the checkout and in the site.
    """
    for file in [each for each in files if each.src_dir == config.docs_dir]:
        files.remove(file)
    found = ["README.md"]
    for name in found:
        files.append(File(name, str(_ROOT), config.site_dir, False))
        if name.endswith(".md"):
            found += sorted(_linked_files(_ROOT / name) - set(found))
    for name, page in (("python", _python()), ("flags", _flags())):
        files.append(
            File.generated(config, f"reference/{name}.md", content=page)
        )
    return files


def _linked_files(page: pathlib.Path) -> set[str]:
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    paths = (page.parent / link for link in links)
    return {os.path.relpath(path, _ROOT) for path in paths if path.is_file()}


def _recorded(file_name: str) -> list[str]:
    lines = (_RECORDS / file_name).read_text("utf-8").splitlines()
    return [line.partition(":")[0].removesuffix("()") for line in lines]


def _python() -> str:
    members = collections.defaultdict(list)
    for name in _recorded("public_names.txt"):
        owner, _, member = f"awe_keras.{name}".rpartition(".")
        if inspect.isclass(pkgutil.resolve_name(owner)):
            members[owner].append(member)
        else:
            members[f"{owner}.{member}"] += []
    modules = collections.defaultdict(list)
    for name, shown in members.items():
        value: Any = pkgutil.resolve_name(name)
        home = name
        if callable(value):  # It may be imported only when it is asked for.
            home = f"{value.__module__}.{value.__qualname__}"
        options = json.dumps({"members": shown, "heading_level": 3})
        modules[name.rpartition(".")[0]].append(
            f"::: {home}\n    options: {options}"
        )
    sections = ["# Python reference"]
    for module, entries in sorted(modules.items()):
        sections += [f"## `{module}`", *entries]
    return "\n\n".join(sections)


def _flags() -> str:
    sections = ["# Flags"]
    for command in _recorded("flags.txt"):
        # Only the training commands have flags that --help leaves out.
        flag = "--helpfull" if "train" in command else "--help"
        arguments = [sys.executable, "-m", *command.split(), flag]
        shown = subprocess.run(arguments, capture_output=True, text=True)
        text = shown.stdout.replace(f"{_ROOT}{os.sep}", "").strip()
        sections.append(f"## python -m {command}\n\n```text\n{text}\n```")
    return "\n\n".join(sections)
