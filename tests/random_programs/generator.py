"""Turns a seed into a Java class whose run() always ends, and adds all that it computes to Support.checksum.

The text is marked with its statements and expressions, as shrinker.py describes.
"""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, field, replace

from grammar import COMPOUND_STATEMENTS, EXPRESSIONS, KERNELS, LEAVES, LOOPS, NUMBERS, STATEMENTS, TYPES, WORDS
from shrinker import STATEMENT, mark

METHODS = 6
KERNEL_METHODS = 4
# A method's cost is the statements that it may run, if each loop has this many iterations.
ITERATIONS = 12
MAX_CALL_COST = 400
RESULTS = ("int", "int", "boolean", "cell", *NUMBERS)
VARIABLES = (*4 * ["int"], *2 * NUMBERS, "boolean", "cell", "cell", "shape", "object", "ints", "bytes", "text",
             "box")
CASES = (range(12), range(-3, 4), (-2 ** 31, -2 ** 31 + 1, -128, -1, 0, 7, 31, 255, 65535, 2 ** 31 - 2, 2 ** 31 - 1))

# What run() passes for each kind of parameter.
INPUTS = {
    "boolean": "nextInt() > 9", "int": "nextInt()", "long": "nextLong()", "float": "(float) nextDouble()",
    "double": "nextDouble()", "cell": "nextCell()", "text": "nextText()", "shape": "Shape.next()",
    "object": "nextObject()", "box": "nextInt()", "ints": "intsField.clone()", "bytes": "bytesField.clone()",
}

# The shapes are each program's own, so that it starts with one implementation loaded and meets the others late.
PROGRAM = """\
import java.util.*;
import java.util.function.*;

public class {name} extends Support implements Runnable {{
interface Shape {{
int area(int x);
default int sides() {{ return 0; }}
long scale(long x, double y);
static Shape next() {{ return phase > 1 && nextInt() < 9 ? phase > 3 ? Cube.make() : new Circle() : new Square(); }}
}}
static class Square implements Shape {{
int side = 3;
public int area(int x) {{ return side++ * x; }}
public int sides() {{ return 4; }}
public long scale(long x, double y) {{ return x + (long) y; }}
}}
static class Circle implements Shape {{
public int area(int x) {{ return 1000 / x; }}
public long scale(long x, double y) {{ return longField += x; }}
}}
static class Cube extends Square {{
static Square make() {{ return new Cube(); }}
public int area(int x) {{ return 6 * super.area(x); }}
}}
// Overrides a method while code that has inlined it is running.
static class Late {{ static int value = ++intField; static {{ squareField = Cube.make(); }} }}
static final Cell CELL = new Cell(5, 6L);
static Square squareField = new Square();
static volatile int volatileField;
static Shape shapeField;
{methods}
public void run() {{
shapeField = Shape.next();
{calls}
note(CELL);
}}
}}
"""


@dataclass
class Method:
    name: str
    result: str
    parameters: list[str]
    cost: int = 0


@dataclass(frozen=True)
class Scope:
    variables: list[tuple[str, str]]  # Kinds and names.
    counters: list[str] = field(default_factory=list)
    loops: list[str] = field(default_factory=list)
    nesting: int = 0


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.methods: list[Method] = []
        self.current = Method("", "", [])
        self.names = 0
        self.statements_left = 0
        # Each program has its own mix, so that some are dense in what others lack.
        share = self.random.choice([0.2, 0.5, 1])
        self.expressions = {kind: self.subset(forms, share) for kind, forms in EXPRESSIONS.items()}
        self.statements = self.subset(STATEMENTS, share)
        self.max_depth = self.random.choice([1, 2, 2, 3])

    def subset(self, forms: list[str], share: float) -> list[str]:
        return self.random.sample(forms, max(1, round(share * len(forms))))

    def fresh_name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def expand(self, production: str, scope: Scope, depth: int, new: str = "") -> str:
        return re.sub(r"\$(\w+)", lambda match: self.symbol(match[1], scope, depth, new), production)

    def symbol(self, name: str, scope: Scope, depth: int, new: str) -> str:
        kind, _, role = name.partition("_")
        if name in TYPES:
            return self.expression(name, scope, depth)
        if name in WORDS:
            return self.expand(self.random.choice(WORDS[name]), scope, depth, new)
        if role == "variable":
            return self.random.choice([name for its, name in scope.variables if its == kind] or [f"{kind}Field"])
        if role == "call":
            return self.call(kind, scope, depth)
        if name == "counter":
            return self.random.choice(scope.counters + scope.counters[-1:] or ["1", "phase"])
        if name == "block":
            return self.block(scope)
        if name == "body":
            return self.block(replace(scope, counters=[*scope.counters, new], loops=[*scope.loops, f"L{new}"]))
        if name == "leave":
            exits = [f"{verb} {loop};" for loop in scope.loops for verb in ("break", "continue")]
            return self.random.choice([*exits, f"return {self.expression(self.current.result, scope, depth)};"])
        if name == "cases":
            return self.cases(scope)
        return {"new": new, "bound": f"{new}Bound", "fuel": f"if (++{new}Fuel > {ITERATIONS}) break;"}[name]

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        return mark(kind, self.unmarked_expression(kind, scope, depth))

    def unmarked_expression(self, kind: str, scope: Scope, depth: int) -> str:
        if depth > 0 and self.random.random() < (0.8 if kind in ("boolean", *NUMBERS) else 0.15):
            return self.expand(self.random.choice(self.expressions[kind]), scope, depth - 1)
        if kind == "boolean" and self.random.random() < 0.7:
            return self.expand("($int_variable $relation $small)", scope, 0)
        names = [name for its, name in scope.variables if its == kind]
        names += [f"(+{counter})" for counter in scope.counters if kind == "int"]
        leaves = names if names and self.random.random() < 0.8 else LEAVES[kind]
        return self.expand(self.random.choice(leaves), scope, 0)

    def call(self, kind: str, scope: Scope, depth: int) -> str:
        runs = ITERATIONS ** len(scope.loops)
        callees = [method for method in self.methods if method.result == kind and method.cost * runs <= MAX_CALL_COST]
        if not callees:
            return self.expression(kind, scope, depth)
        callee = self.random.choice(callees)
        self.current.cost += callee.cost * runs
        return f"{callee.name}({', '.join(self.expression(kind, scope, 0) for kind in callee.parameters)})"

    def cases(self, scope: Scope) -> str:
        keys = self.random.choice(CASES)
        labels = ["default", *(f"case {key}" for key in self.random.sample(keys, self.random.randint(0, 7)))]
        self.random.shuffle(labels)
        endings = ["break;", "break;", ""]
        return "\n".join(f"{label}: {self.block(scope)} {self.random.choice(endings)}" for label in labels)

    def loop(self, scope: Scope, forms: list[str]) -> str:
        counter = self.fresh_name()
        # Before it is expanded, since an expression may hold a loop of its own.
        form = re.sub(r"\b(for|do)\b", rf"L{counter}: \1", self.random.choice(forms), count=1)
        loop = self.expand(form, scope, 1, counter).replace("@", counter)
        text = f"{{ int {counter}Fuel = 0, {counter}Bound = {self.expression('int', scope, 1)} % 20;\n{loop} }}"
        caught = f"try {text} catch (RuntimeException e{counter}) {{ note(e{counter}); }}"
        return caught if self.random.random() < 0.3 else text

    def statement(self, scope: Scope) -> str:
        self.statements_left -= 1
        self.current.cost += ITERATIONS ** len(scope.loops)
        roll = self.random.random() if scope.nesting < 5 and self.statements_left > 0 else 1
        if roll < 0.2 and len(scope.loops) < 2:
            return self.loop(scope, KERNELS if roll < 0.03 else LOOPS)
        if roll < 0.4:
            return self.expand(self.random.choice(COMPOUND_STATEMENTS), scope, self.max_depth, self.fresh_name())
        return self.expand(self.random.choice(self.statements), scope, self.max_depth)

    def declaration(self, scope: Scope) -> str:
        """Adds the variable to the scope. Many of the objects are fresh, and never need allocating."""
        kind, name = self.random.choice(VARIABLES), self.fresh_name()
        fresh = {"cell": ["new Cell($int, $long)", "new Cell($double, new Cell($int, 0L))"],
                 "ints": ["new int[] {$int, $int, $int}"], "bytes": ["new byte[3]"], "box": ["$int"]}.get(kind, [])
        value = self.expand(self.random.choice([f"${kind}", *fresh]), scope, 1)
        scope.variables.append((kind, name))
        return f"{TYPES[kind]} {name} = {value};"

    def block(self, outer: Scope) -> str:
        scope = replace(outer, variables=list(outer.variables), nesting=outer.nesting + 1)
        lines = [self.declaration(scope) for _ in range(self.random.choice([0, 0, 0, 1, 2]))]
        lines += [self.statement(scope) for _ in range(self.random.randint(1, 3 if self.statements_left > 0 else 1))]
        return "{" + mark(STATEMENT, f"\n{marked_lines(lines)}\n") + "}"

    def method(self) -> str:
        kinds = self.random.choices(VARIABLES, k=self.random.choice([1, 2, 3, 5, 9, 20]))
        self.current = Method(f"method{len(self.methods)}", self.random.choice(RESULTS), kinds)
        scope = Scope([(kind, self.fresh_name()) for kind in kinds])
        parameters = ", ".join(f"{TYPES[kind]} {name}" for kind, name in scope.variables)
        lines = [self.declaration(scope) for _ in range(self.random.choice([0, 2, 5, 25] if self.methods else [0]))]
        self.statements_left = self.random.choice([1, 3, 10, 25] if self.methods else [1])
        while self.statements_left > 0:
            lines.append(self.statement(scope))
        lines += [f"note({name});" for kind, name in scope.variables if kind in NUMBERS and self.random.random() < 0.7]
        result = self.expression(self.current.result, scope, self.max_depth)
        self.methods.append(self.current)
        modifiers = "static synchronized" if self.random.random() < 0.1 else "static"
        head = f"{modifiers} {TYPES[self.current.result]} {self.current.name}({parameters})"
        return f"{head} {{\n{mark(STATEMENT, marked_lines(lines))}\nreturn {result};\n}}"

    def kernel_method(self) -> str:
        """One loop to a method, since a trap in one would have the others compiled again too."""
        self.current = Method(f"method{len(self.methods)}", "int", [], MAX_CALL_COST + 1)
        loop = self.loop(Scope([]), KERNELS)
        self.methods.append(self.current)
        return f"static int {self.current.name}() {{\n{mark(STATEMENT, loop)}\nreturn 0;\n}}"

    def program(self, name: str) -> str:
        methods = [self.method() for _ in range(METHODS)] + [self.kernel_method() for _ in range(KERNEL_METHODS)]
        calls = [f"{method.name}({', '.join(INPUTS[kind] for kind in method.parameters)})" for method in self.methods]
        caught = [f"try {{ note({call}); }} catch (RuntimeException e) {{ note(e); }}" for call in calls]
        return PROGRAM.format(name=name, methods=marked_lines(methods), calls=marked_lines(caught))


def marked_lines(lines: list[str]) -> str:
    return "\n".join(mark(STATEMENT, line) for line in lines)


def generate(name: str, seed: int) -> str:
    return Generator(seed).program(name)
