"""Reads the examples of the README and the manual, and carries them out as a reader would."""

import ast
import contextlib
import doctest
import glob
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from wikisense.cli.main import _parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)

# Commands and Python blocks that match are not run. Their `wikisense` commands are still parsed.
NOT_RUN = {
    r"^python3 -m venv|pip install|^docker ": "installs; .ci/check-install does that",
    r"^(\.venv/bin/)?pytest": "runs these tests",
    r"^dask |--scheduler": "needs a cluster; test_cluster.py starts one",
    r"^python -m benchmarks": "takes minutes, or real data",
    r"--neural|--encoder|with_encoder\(\"": "needs pretrained models",
    r"--serve": "opens a browser",
}
_ADDRESS = re.compile(r"\w+://[^\s\"'/]+|\blocalhost[:\d]*|\b\d+(?:\.\d+){3}[:\d]*")
_RESULT = re.compile(r"(?:^|  )# ([\['].*[\]'])(?:[;,] [a-zN].*)?$")
_OPTIONAL = re.compile(r" \[(--.*?)\]")


class Block(NamedTuple):
    language: str
    code: str
    place: str
    before: str = ""  # the page up to it

    def commands(self):
        lines = self.code.replace("\\\n", "").splitlines()
        lines = (re.sub(r"^\$ |(^|\s+)# .*", "", line.strip()) for line in lines)
        return [command for line in lines if line for command in line.split(" && ")]

    def save(self):
        """Writes a file that the page shows, under the last name that it gave for one."""
        names = re.findall(rf"`([\w-]+\.{self.language})`", self.before)
        Path(names[-1]).write_text(self.code, "utf-8")


def blocks(page):
    text = page.read_text("utf-8")
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        language = "sh" if fence[1] in ("", "console") else fence[1]
        yield Block(language, fence[2], f"{page.relative_to(ROOT)}:{line}", text[: fence.start()])


def is_run(example):
    return not any(re.search(pattern, example) for pattern in NOT_RUN)


class Reader:
    """Follows one page in the working folder. Its Python blocks share their names."""

    def __init__(self, run, capsys, mirror, scope):
        self._run, self._capsys, self._mirror, self._scope = run, capsys, mirror, scope
        self._server = None
        self.running = contextlib.ExitStack()

    def shell(self, block):
        for written in block.commands():
            written = written.replace(".venv/bin/wikisense", "wikisense")
            program, *arguments = shlex.split(_OPTIONAL.sub(r" \1", written).partition(" | ")[0])
            if program == "wikisense":
                _parser(arguments).parse_args(arguments)
            elif program == "python" and arguments[:2] == ["-m", "benchmarks"]:
                names = [name.replace(".", "/") + ".py" for name in arguments[2:3]]
                assert all((ROOT / "benchmarks" / name).exists() for name in names), written
            elif program == "python":
                assert (ROOT / arguments[0]).exists(), f"{block.place}: {written}"
            if is_run(command := _OPTIONAL.sub("", written)):
                status, messages = self._command(self._with_own_addresses(command))
                assert status == 0, f"{block.place}: {command}\n{messages}"

    def python(self, block):
        """A comment that opens with a quote mark or bracket is the value, or what is printed."""
        ast.parse(block.code, block.place)
        if not is_run(block.code):
            return
        code = self._with_own_addresses(block.code)
        lines = [*code.splitlines(), ""]
        for statement in ast.parse(code).body:
            self._capsys.readouterr()
            if isinstance(statement, ast.Expr):
                compiled = compile(ast.Expression(statement.value), block.place, "eval")
            else:
                compiled = compile(ast.Module([statement], []), block.place, "exec")
            value = eval(compiled, self._scope)
            shown = self._capsys.readouterr().out.strip() or repr(value)
            last, below = lines[statement.end_lineno - 1 : statement.end_lineno + 1]
            if result := _RESULT.search(last) or _RESULT.match(below):
                agrees = doctest.OutputChecker().check_output(result[1], shown, doctest.ELLIPSIS)
                assert agrees, f"{block.place}: {last.strip()}\ngives {shown}"

    def _with_own_addresses(self, example):
        """Only the test's own mirror and server may be called."""
        example = re.sub(r"(?<=--mirror )\S+", self._mirror, example)
        if self._server:
            example = re.sub(r"(http://)?localhost:\d+", self._server, example)
        strangers = set(_ADDRESS.findall(example)) - {self._mirror, self._server}
        assert not strangers, f"{example}\nwould call {strangers}"
        return example

    def _command(self, command):
        program, *arguments = shlex.split(command)
        if program == "export":
            self.running.enter_context(mock.patch.dict(os.environ, [arguments[0].split("=")]))
            return 0, ""
        if program == "wikisense" and arguments[0] == "serve":
            return self._serve(arguments)
        if program == "wikisense" and not {"|", ">", "<"} & set(arguments):
            # Path.glob would refuse an absolute pattern.
            named = [sorted(glob.glob(a)) if "*" in a else [a] for a in arguments]  # noqa: PTH207
            assert all(named), f"{command} names no file"
            status, _, messages = self._run(*(name for names in named for name in names))
            return status, messages
        command = re.sub(r"^curl ", "curl --fail-with-body ", command)
        command = re.sub(r"^wikisense ", f"{shlex.quote(sys.executable)} -m wikisense ", command)
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, timeout=120
        )
        return done.returncode, done.stdout + done.stderr

    def _serve(self, arguments):
        command = [sys.executable, "-m", "wikisense", *arguments, "--port", "0", "--workers", "1"]
        process = self.running.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        )
        self.running.callback(process.terminate)
        ready = process.stdout.readline()
        if not ready.startswith("Ready at "):
            return 1, ready
        self._server = ready.split()[-1]
        return 0, ready
