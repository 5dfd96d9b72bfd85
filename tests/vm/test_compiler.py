"""Runs the programs in tests/compiler, which check their own answers, and checks the IR of their methods.

A comment above a method says what its first compilation must look like after a pass, as -XX:PrintIR prints it:

    // IR after PASS: (no | some | COUNT) WORDS [in loop]

WORDS match the nodes whose op starts with the first word, and whose line has each of the others.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
SOURCES = sorted((Path(__file__).resolve().parents[1] / "compiler").glob("*.java"))


def expectations(source):
    """The method, the comment, and the comment's parts."""
    for found in re.finditer(r"// (IR\b.*)\n(?=(?:\s*//.*\n)*.*?(\w+)\()", source.read_text()):
        parts = re.fullmatch(r"IR after ([\w-]+): (no|some|\d+) (.+?)( in loop)?", found[1])
        if parts is None:
            raise ValueError(f"{source}: cannot read '{found[1]}'")
        yield found[2], found[1], parts.groups()


def nodes_of(graph, in_loop):
    """The words of each node, without its name and frame state."""
    blocks = re.findall(r"^(B\d+).* <-(.*)\n((?:  .*\n)*)", graph, re.M)
    predecessors = {name: others.split() for name, others, _ in blocks}

    def reaches_itself(name):
        seen = list(predecessors[name])
        for block in seen:
            seen += [other for other in predecessors[block] if other not in seen]
        return name in seen

    lines = [line for name, _, text in blocks if not in_loop or reaches_itself(name) for line in text.splitlines()]
    return [re.sub(r"^\s*(\w+ = )?|;.*", "", line).split() for line in lines]


def count(graph, words, in_loop):
    op, *others = words.split()
    return sum(node[0].startswith(op) and set(others) <= set(node[1:]) for node in nodes_of(graph, in_loop))


class CompilerTest(unittest.TestCase):
    def test_passes(self):
        classes = self.enterContext(tempfile.TemporaryDirectory())
        subprocess.run([STOCK / "bin/javac", "-d", classes, *SOURCES], check=True, timeout=120)
        programs = [source for source in SOURCES if "void main(" in source.read_text()]
        self.assertTrue(programs)
        for source in programs:
            with self.subTest(source.stem):
                self.check_program(source, classes)

    def test_a_long_loop_gets_its_poll_back(self):
        classes = self.enterContext(tempfile.TemporaryDirectory())
        sources = [source for source in SOURCES if source.stem in ("Expect", "LoopVersions")]
        subprocess.run([STOCK / "bin/javac", "-d", classes, *sources], check=True, timeout=120)
        graphs = subprocess.run([SIPHON / "bin/java", "-Xbatch", "-XX:-UseOnStackReplacement", "-XX:PrintIR=final",
                                 "-XX:CompileOnly=LoopVersions.product", "-cp", classes, "LoopVersions"],
                                check=True, text=True, capture_output=True, timeout=120).stdout.split("after final:")
        self.assertEqual([count(graph, "Poll", True) > 0 for graph in graphs[1:]], [False, True])

    def test_methods_with_subroutines_are_compiled(self):
        classes = self.enterContext(tempfile.TemporaryDirectory())
        scenarios = SOURCES[0].parents[1] / "scenarios"
        path = f"{classes}:/usr/share/java/asm.jar"
        subprocess.run([STOCK / "bin/javac", "-d", classes, "-cp", path, "-sourcepath", scenarios / "support",
                        scenarios / "language/HandWrittenCode.java"], check=True, timeout=120)
        log = subprocess.check_output([SIPHON / "bin/java", "-Xbatch", "-XX:+PrintCompilation", "-XX:+VerifyIR",
                                       "-XX:CompileOnly=A.f(I)L", "-cp", path, "HandWrittenCode"],
                                      text=True, timeout=120)
        self.assertGreaterEqual(len(re.findall(r"A\.f\(I\).* nodes", log)), 10, log)
        self.assertNotIn("declined", log)

    def output_of(self, program, *flags):
        source = Path(__file__).resolve().parent / "programs" / f"{program}.java"
        return subprocess.check_output([SIPHON / "bin/java", "-Xbatch", f"-XX:CompileOnly={program}.", *flags, source],
                                       text=True, timeout=120)

    def test_hot_exceptions_are_empty_only_on_request(self):
        names = ["NullPointer", "ArrayIndexOutOfBounds", "Arithmetic", "ClassCast", "ArrayStore"]
        for flags, known in ([], "true [1-9]"), (["-XX:+OmitStackTraceInFastThrow"], "false 0"), ([], "true [1-9]"):
            with self.subTest(flags):
                self.assertRegex(self.output_of("HotFailures", *flags),
                                 "".join(f"{name}Exception {known}\n" for name in names))

    def test_a_loop_within_two_locks_of_one_object_is_replaced(self):
        log = self.output_of("NestedLocks", "-XX:+PrintCompilation", "-XX:-UseApplicationCache")
        self.assertRegex(log, r"NestedLocks\.nested.* @ .* nodes")
        self.assertNotIn("declined", log)
        self.assertIn("20 9999900000 false\n", log)

    def check_program(self, source, classes):
        expected = list(expectations(source))
        self.assertTrue(expected)
        methods = ",".join(f"{source.stem}.{method}(" for method, _, _ in expected)
        outcome = subprocess.run([SIPHON / "bin/java", "-Xbatch", "-XX:-UseOnStackReplacement", "-XX:+VerifyIR",
                                  "-XX:+VerifyHeap", "-XX:PrintIR=all", f"-XX:CompileOnly={methods}", "-cp", classes,
                                  source.stem], text=True, capture_output=True, timeout=120)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        for method, comment, (stage, amount, words, in_loop) in expected:
            with self.subTest(f"{method}: {comment}"):
                graph = re.search(rf"^{source.stem}\.{method}\(\S* after {stage}:\n(.+\n)+", outcome.stdout, re.M)
                if graph is None:
                    self.fail("was not compiled, or there is no such pass")
                found = count(graph[0], words, in_loop)
                holds = found > 0 if amount == "some" else found == (0 if amount == "no" else int(amount))
                self.assertTrue(holds, f"found {found} in\n{graph[0]}")
