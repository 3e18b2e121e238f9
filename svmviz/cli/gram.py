"""Print the Gram matrix, its eigenvalues and rank, and the Mercer check."""

import argparse
import json

from svmviz.analysis.gram import spectrum_of
from svmviz.cli.arguments import Parser, add_scene_arguments, scene_from
from svmviz.report.sentences import mercer_verdict
from svmviz.report.words import number, settings_text
from svmviz.scene.scene import InputError

MAX_POINTS = 2000
LISTED = 12


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument(
        "--json", action="store_true", help=f"print every number, as JSON ({MAX_POINTS} points at most)"
    )


def run(options: argparse.Namespace) -> int:
    scene = scene_from(options)
    kernel, points = scene.kernel, scene.sample.scaled
    if not len(points):
        raise InputError("there are no points, so there is no Gram matrix")
    if len(points) > MAX_POINTS:
        raise InputError(f"{len(points):,} points are more than the {MAX_POINTS:,} that gram takes: see --subsample")
    if scene.sample.overflows:
        raise InputError("the kernel's values are too large to compute with: see --scale")
    matrix, spectrum = kernel(points, points), spectrum_of(kernel, points, MAX_POINTS)
    if options.json:
        report = {"matrix": matrix.tolist(), "eigenvalues": spectrum.eigenvalues.tolist()}
        print(json.dumps(report | {"rank": spectrum.rank, "mercer": spectrum.mercer}, allow_nan=False))
        return 0
    listed = ", ".join(number(value, 6) for value in spectrum.eigenvalues[:LISTED])
    print(f"Points       {len(points):,}")
    print(f"Kernel       {settings_text(kernel, without=['k'])}: k(x, z) = {kernel.formula()}")
    print(f"Rank         {spectrum.rank:,}")
    print(f"Eigenvalues  {listed}{', …' if len(points) > LISTED else ''}\n\n{mercer_verdict(spectrum)}\n")
    cells = [[number(value, 6) for value in row] for row in matrix[:LISTED, :LISTED]]
    width = max(len(cell) for row in cells for cell in row)
    print("\n".join("  ".join(cell.rjust(width) for cell in row) for row in cells))
    if len(points) > LISTED:
        print(f"These are the first {LISTED} rows and columns; --json gives them all.")
    return 0
