"""A program: a document's nodes on standard input, its PDF on standard output. The argument is the PDF's date."""

import sys
from pathlib import Path

import typst


def typeset(report: str, made: int, system_fonts: bool = True) -> bytes:
    layout, given = Path(__file__).with_name("layout.typ"), {"report": report}
    return typst.compile(layout, sys_inputs=given, timestamp=made, ignore_system_fonts=not system_fonts)


if __name__ == "__main__":
    sys.stdout.buffer.write(typeset(sys.stdin.read(), int(sys.argv[1])))
