"""`shotcaller route`: the rule tier alone, with one line out for each line in."""

import json
from typing import TextIO

from shotcaller.domain.problems import Problem
from shotcaller.domain.routing.rules import route
from shotcaller_ops.cli.routing.cases import Line, fields, numbered_lines, parse, situation_of


def route_lines(stdin: TextIO, stdout: TextIO) -> int:
    """The input is read as bytes, so that one line that is not UTF-8 does not end the rest."""
    status = 0
    for number, raw in numbered_lines(stdin.buffer):
        try:
            line = parse(Line, number, raw)
            answer = fields(line.message, route(line.message, situation_of(line, number)))
        except Problem as problem:
            answer = {"error": {"code": problem.code, "class": problem.error_class, "message": str(problem)}}
            status = 2
        print(json.dumps(answer), file=stdout, flush=True)
    return status
