"""Random programs with side effects, aliases and loops that break. Most are in the subset."""

import random

HEAD = """import math
from typing import NamedTuple
import numpy as np
from harness.core.frame import Array
LOW = -2
BIG = 1103515245
class State(NamedTuple):
    on: bool
    size: int
    a: Array
    b: Array
def start():
    return State(True, 3, np.array([1.0, -2.0, 0.0, 2.5]), np.array([2.0, 0.0, 1.0, -0.75]))
"""
INPUTS = [(-1.5, 2), (0.0, -1), (3.25, 1)]  # f(state, x, n) gets these in turn, on one state

# In a form, {I} is an int, {F} a float, {N} either, {B} a bool, {A} an array and {X} an index.
# {i}, {f} and {a} are variables of those kinds.
LEAVES = {
    "I": ["{i}", "{i}", "{i}", "1", "2", "3", "LOW", "s.size", "len({a})"],
    "F": ["{f}", "{f}", "0.3", "2.0", "-1.5", "{a}[0]", "{a}[1]", "s.a[-1]"],
    "B": ["s.on", "{i} > 0", "{f} < 1", "s.a[0] > 1"],
    "A": ["{a}"],
    "X": ["0", "1", "-1", "int(s.a[0]) % 4", "int({a}[1]) % 3 - 2", "{i} % 4"],
}
FORMS = {
    "I": "{I} + {I};({I} - {I});{I} * {I};({I}) // {I};({I}) % {I};-{I};abs({I});int({F});"
    "math.floor({F});math.ceil({F});min({I}, {I});({I} if {B} else {I});({I}) ** 2;"
    "(({I}) >> 1);((({I}) * BIG ^ ({I})) & 0xFFFFFFFF);((({I}) + ({I} * BIG | 1)) & 6);{I} * BIG",
    "F": "{F} + {N};({N} - {F});{F} * {N};{N} / {F};({F}) // {N};({F}) % {N};-{F};abs({F});"
    "float({I});max({F}, {F});min({F}, {F}, {F});({F} if {B} else {F});math.sqrt({F});"
    "{A}[{X}];{A}[{X}];{A}[{X}];({F} * 1e308 * 9 * 0)",
    "B": "{N} < {N};{N} >= {N};{I} == {I};{F} != {F};{N} <= {N} < {N};not {B};"
    "{B} and {B};({B} or {B})",
    "A": "{a};{a};({a} if s.a[1] > {f} else {a});{a};{a};({a} if {B} else {a})",
    "X": "({I}) % 4;({I}) % 4;({I}) % 4 - 4;{I}",
}
STORES = ["{A}[{X}] = {N}", "{A}[{X}] = {N}", "{A}[{X}] += {N}", "{A}[{X}] -= {N}"]
STORES += ["{A}[{X}] *= {N}", "{A}[{X}] /= {N}"]
STATEMENTS = [*STORES, "{A}[{X}] %= {N}", "{f} += {N}", "{f} //= {N}", "{f} = int({F})"]
NAMES = {"I": ["n", "k", "new"], "F": ["x", "y", "Math"], "A": ["u", "v"]}
RANGES = ["({I}) % 4", "{i} % 2, 3", "2, LOW, -2", "int(s.b[0]) % 4", "len({a})"]
SLIP = 0.001  # how often a choice is made that the subset may not allow


def program(seed):
    """The text of `f_SEED` and the functions that it calls."""
    return _Generator(seed).program()


class _Generator:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.calls = {"I": [], "F": [], "B": [], "A": [], "X": []}
        self.known = {}
        self.loops = 0

    def program(self):
        helper = f"g_{self.seed}"
        kind = self.random.choice("IIIFFB")
        head = "(s: State, u: Array, n: int)"
        text = self.function(helper + head, kind, {"I": ["n"], "F": [], "A": ["u"]}, 1)
        self.calls[kind].append(helper + "(s, {A}, {I})")
        if kind != "B":
            self.calls["X"].append(f"int({helper}(s, {{a}}, {{i}})) % 4")
        head = f"f_{self.seed}(s: State, x: float, n: int)"
        return text + self.function(head, "F", {"I": ["n"], "F": ["x"], "A": []}, 2)

    def function(self, head, kind, known, depth):
        self.known, self.result = known, kind
        lines = [self.fill("{a}[0] += 1"), *self.block(depth, False)]
        if not self.slips(10):
            lines.append(self.fill(f"return {{{kind}}}"))
        annotation = {"I": "int", "F": "float", "B": "bool"}[kind]
        return f"def {head} -> {annotation}:\n" + "".join(f"    {line}\n" for line in lines)

    def slips(self, times=1):
        return self.random.random() < SLIP * times

    def block(self, depth, in_loop):
        count = self.random.randint(1, 1 + depth)
        return [line for _ in range(count) for line in self.statement(depth, in_loop)]

    def inner(self, depth, in_loop, counter=None):
        outer = self.known
        self.known = {kind: list(names) for kind, names in outer.items()}
        self.known["I"] += [counter] if counter else []
        lines = self.block(depth - 1, in_loop)
        if in_loop and self.random.random() < 0.7:
            jump = self.random.choice(["break", "break", "continue", f"return {{{self.result}}}"])
            lines = [self.fill("if {B}:"), self.fill(f"    {jump}"), *lines]
        self.known = outer
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        simple = ["change", "change", "assign"]
        choice = self.random.choice([*simple, "if", "for", "while"] if depth else simple)
        if choice == "change":
            form = self.random.choice(STATEMENTS if self.known["F"] else STORES)
            return [self.fill(form)]
        if choice == "assign":
            return self.assignment(depth)
        if choice == "if":
            lines = [self.fill("if {B}:"), *self.inner(depth, in_loop)]
            if head := self.random.choice([None, "else:", "elif {B}:"]):
                lines += [self.fill(head), *self.inner(depth, in_loop)]
            return lines
        self.loops += 1
        counter = f"c{self.loops}"
        if choice == "for":
            head = self.fill(f"for {counter} in range({self.random.choice(RANGES)}):")
            return [head, *self.inner(depth, True, counter)]
        head = self.fill(self.random.choice(["while True:", "while {B}:"]))
        limit = [f"    {counter} += 1", f"    if {counter} > 3:", "        break"]
        return [f"{counter} = 0", head, *limit, *self.inner(depth, True, counter)]

    def assignment(self, depth):
        kind = self.random.choice("IFAA")
        name = self.random.choice(NAMES[kind])
        signs = ["=", "=", "*=", "-="] if kind == "I" and name in self.known[kind] else ["="]
        form = f"{name} {self.random.choice(signs)} {{{kind}}}"
        if depth and self.random.random() < 0.25:
            forms = ["if {B}:", f"    {form}", "else:", f"    {form}"]
        else:
            forms = [form]
        lines = [self.fill(line) for line in forms]
        self.known[kind].append(name)
        return lines

    def fill(self, form, depth=2):
        text, *slots = form.split("{")
        for slot in slots:
            text += self.expression(slot[0], depth) + slot.removeprefix(f"{slot[0]}}}")
        return text

    def expression(self, kind, depth):
        if kind.islower():
            kind = kind.upper()
            if self.slips():
                return self.random.choice(NAMES[kind])
            fields = ["s.a", "s.b"] if kind == "A" else []
            return self.random.choice(self.known[kind] + fields or ["s.b[2]"])
        if kind == "N" or (kind == "X" and self.slips(3)):
            kind = self.random.choice("IF")
        if depth and self.calls[kind] and self.random.random() < 0.3:
            return self.fill(self.random.choice(self.calls[kind]), 0)
        if depth == 0 or self.random.random() < 0.4:
            return self.fill(self.random.choice(LEAVES[kind]), 0)
        return self.fill(self.random.choice(FORMS[kind].split(";")), depth - 1)
