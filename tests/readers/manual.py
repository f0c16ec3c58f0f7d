"""Runs every example in the manual, and follows every link. Run it with: scripts/check-readers manual

A page's fenced blocks run in order, in one new folder. A block of a kind that is not in `RUNNERS` fails.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAM = Path(os.environ["FIELDSCOPE"]).resolve()
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
ENVIRONMENT = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"MPLBACKEND": "agg"}
# What is said by a program that has read its input and would now open a window.
NO_DISPLAY = "nor DISPLAY is set"
# The flag that cuts a command short. An example that gives its own number of steps takes them all.
SHORTENED = {
    "run": "--steps=2",
    "render": "--steps=2",
    "lab": "--seconds=0.001",
    "rehearse": "--seconds=0",
    "bench": "--quick",
}
# It stands in for the whole gallery.
QUICK_SCENE = "cavity-modes"


@dataclass
class Reader:
    """Someone who works through one page."""

    page: Path
    folder: Path
    scene: str = ""

    def call(self, *command: str | Path) -> str:
        done = subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=1200)
        assert done.returncode == 0, f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}"
        return done.stdout

    def open_window(self, *command: str | Path) -> None:
        """As far as it goes with no display. Other systems always have one."""
        if sys.platform == "linux":
            done = subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True)
            assert done.returncode == 1 and NO_DISPLAY in done.stderr, done.stderr

    def commands(self) -> list[str]:
        return re.findall(r"^  ([a-z]+)  ", self.call(PROGRAM, "--help"), re.MULTILINE)

    def fieldscope(self, arguments: list[str]) -> None:
        command = arguments[0] if arguments else ""
        if command not in [*self.commands(), "--help", "--version"]:
            return self.open_window(PROGRAM, *arguments)
        if command in ["check", "rehearse"] and all(word.startswith("-") for word in arguments[1:2]):
            arguments.insert(1, QUICK_SCENE)
        if command in SHORTENED and "--steps" not in arguments:
            flag, has_value, _ = SHORTENED[command].partition("=")
            if flag in arguments:
                start = arguments.index(flag)
                del arguments[start : start + (2 if has_value else 1)]
            arguments.append(SHORTENED[command])
        self.call(PROGRAM, *arguments)

    def launcher(self, arguments: list[str]) -> None:
        """Runs a copy of `scripts/run`, whose `cargo` starts the program that is already built."""
        if sys.platform != "linux":
            return
        shutil.copytree(ROOT / "scripts", self.folder / "scripts", dirs_exist_ok=True)
        cargo = self.folder / "scripts/cargo"
        cargo.write_text(f'#!/bin/sh\nuntil [ "$1" = -- ]; do shift; done\nshift\nexec "{PROGRAM}" "$@" --steps=2\n')
        cargo.chmod(0o755)
        self.call("env", f"PATH={cargo.parent}:{os.environ['PATH']}", "scripts/run", *arguments)
        assert (self.folder / "target/fieldscope.png").exists()

    def shell(self, text: str) -> None:
        for line in text.splitlines():
            bare = re.sub(r"'[^']*'|#.*", "", line)
            assert not re.search(r"[][{}*?$|<>;&]", bare), f"a shell would not pass this on as it stands: {line}"
            match shlex.split(line, comments=True):
                case ["fieldscope", *arguments]:
                    self.fieldscope(arguments)
                case ["python", script, *arguments]:
                    self.call(sys.executable, ROOT / script, *arguments)
                case ["cargo", "run", "--release", "--example", name]:
                    example = PROGRAM.parent / "examples" / name
                    if "run_native" in (ROOT / f"examples/{name}.rs").read_text():
                        self.open_window(example)
                    else:
                        assert re.search(r"\d", output := self.call(example)) and "NaN" not in output, output
                case ["scripts/run", *arguments]:
                    self.launcher(arguments)
                case ["scripts/test"]:
                    pass  # It is what runs this.
                case _:
                    raise AssertionError(f"there is no way to run: {line}")

    def toml(self, text: str) -> None:
        """A lecture is rehearsed, and a scene must meet its measures. A fragment adds to the page's last scene."""
        if "solver" in tomllib.loads(text):
            self.scene = text
        elif "cue" not in tomllib.loads(text):
            text = self.scene + text
        (self.folder / "example.toml").write_text(text, "utf-8")
        keys = tomllib.loads(text)
        if "cue" in keys or "measure" in keys:
            self.fieldscope(["check", "example.toml"])
        if "solver" in keys:
            self.fieldscope(["render", "example.toml", "--out=example.png", "--size=480x320", "--force"])

    def python(self, text: str) -> None:
        self.call(sys.executable, "-c", text)

    def rust(self, _: str) -> None:
        included = f'#[doc = include_str!("../{self.page.relative_to(ROOT).as_posix()}")]'
        assert included in (ROOT / "src/lib.rs").read_text("utf-8"), f"it is no doc test: src/lib.rs lacks {included}"

    def text(self, text: str) -> None:
        """A diagram, equations, or else the synopsis, which must name every command and flag and no others."""
        if "──▶" in text:
            return
        if not text.startswith("fieldscope"):
            assert all(" = " in line for line in text.splitlines()), "this is neither equations nor the synopsis"
            return
        forms = {form.split()[0]: form for form in text.split("fieldscope ")[2:]}
        assert {*forms, "help"} == set(self.commands()), forms.keys()
        for command, form in forms.items():
            flags = set(re.findall(r"^ +(--[a-z-]+)", self.call(PROGRAM, command, "--help"), re.MULTILINE))
            assert set(re.findall(r"--[a-z-]+", form)) == flags - {"--set"}, f"{command} takes {flags}"


RUNNERS: dict[str, Callable[[Reader, str], None]] = {
    "sh": Reader.shell,
    "toml": Reader.toml,
    "python": Reader.python,
    "rust": Reader.rust,
    "text": Reader.text,
}


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(unittest.TestCase):
    def test_every_example_runs(self) -> None:
        for page in PAGES:
            self.assertNotRegex(prose(page), r"```|~~~|\n\n {4}\S", f"{page.name} has a block that would be missed")
            with tempfile.TemporaryDirectory() as folder:
                reader = Reader(page, Path(folder))
                for language, text in FENCE.findall(page.read_text("utf-8")):
                    with self.subTest(page=page.name, block=text.splitlines()[0]):
                        self.assertIn(language, RUNNERS)
                        RUNNERS[language](reader, text)

    def test_every_link_and_path_leads_somewhere(self) -> None:
        for page in PAGES:
            for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose(page)):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)))
            for path in re.findall(r"`((?:src|shaders|assets|tests|scripts|examples|docs)/[a-z_/.-]+)[` ]", prose(page)):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((ROOT / path).exists())

    def test_the_launcher_knows_every_command(self) -> None:
        passed_on = re.findall(r"([a-z]+) \|", (ROOT / "scripts/run").read_text())
        self.assertLessEqual(set(Reader(PAGES[0], ROOT).commands()), set(passed_on))

    def test_every_page_and_program_is_listed(self) -> None:
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", prose(PAGES[0]))
        manual = "".join(page.read_text("utf-8") for page in PAGES)
        for example in ROOT.glob("examples/*.rs"):
            self.assertIn(f"cargo run --release --example {example.stem}", manual)
