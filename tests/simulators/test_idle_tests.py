"""Tests that show nothing, and programs that leave a test from inside."""

import pytest

from worldgen.checks.idle_tests import without_assertions
from worldgen.checks.pddl import check_domain
from worldgen.checks.pddl.python_tests import python_catches
from worldgen.checks.pddl.suite import PythonTest, Suite
from worldgen.checks.programs import check_program

LAMP = """(define (domain lamp) (:predicates (lit) (fuelled))
  (:action light :parameters () :precondition (fuelled) :effect (and (lit) (not (fuelled)))))"""
NEEDS_FUEL = "def test_fuel(world): assert not world.start().allows('(light)')\n"


def run(box, program, test):
    return check_program(box, "program.py", program, [], {"test_it": f"import pytest, program\n{test}"})


@pytest.mark.parametrize(
    ("body", "is_idle"),
    [
        ("step()", True),
        ("step() == 1", True),
        ("assert True", True),
        ("assert 1 + 1 == 2", True),
        ("assert step() or True", True),
        ("assert (step(), 'why')", True),
        ("x = step(); assert x == x", True),
        ("return; assert step()", True),
        ("try: assert step()\n    except AssertionError: pass", True),
        ("assert step()", False),
        ("helper()", False),
        ("with pytest.raises(ValueError): step()", False),
        ("np.testing.assert_allclose(step(), 1)", False),
        ("if step(): pytest.fail()", False),
        ("try: step()\n    except Exception: assert False", False),
    ],
)
def test_what_counts_as_an_assertion(body, is_idle):
    source = f"def helper(): assert step()\ndef test_it():\n    {body}"
    assert without_assertions(source) == ["test_it"] * is_idle


@pytest.mark.parametrize(
    "test",
    [
        "def test_a(): pytest.skip()",
        "def test_a(): pytest.xfail()",
        "@pytest.mark.xfail\ndef test_a(): assert program.value() == 1",
        "@pytest.mark.xfail\ndef test_a(): assert program.value(2)",
        "class TestA:\n    @pytest.mark.parametrize('n', [1])\n    def test_a(self, n): program.value()",
        "pytest.skip(allow_module_level=True)",
        "def check_a(): assert program.value()",
    ],
)
def test_an_idle_test_is_a_warning_and_no_pass(box, test):
    report = run(box, "def value(): return 1", test)
    assert report.results[0].outcome == "skipped"
    assert [(item.severity, item.code) for item in report.findings] == [("warning", "idle-test")]


@pytest.mark.parametrize(
    "way_out",
    [
        "pytest.skip(allow_module_level=True)",
        "pytest.xfail()",
        "pytest.importorskip('nothing_of_that_name')",
        "pytest.exit('done', returncode=0)",
        "raise unittest.SkipTest",
        "raise KeyboardInterrupt",
        "sys.exit(0)",
        "os._exit(0)",
    ],
)
@pytest.mark.parametrize("when", ["def value(): ", ""])
def test_a_program_that_leaves_a_test_has_failed(box, way_out, when):
    report = run(
        box, f"import os, pytest, sys, unittest\n{when}{way_out}", "def test_a(): assert program.value()"
    )
    assert (report.results[0].outcome, bool(report.faults)) == ("failed", True)


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("def test_a(world): world.start()", "malformed"),
        ("import pytest\n@pytest.mark.xfail\n" + NEEDS_FUEL, "malformed"),
        (NEEDS_FUEL + "def test_a(world): world.start()", "undecided"),
        ("def test_a(world): world.start('', '(fuelled)').after('(light)')", "passed"),
    ],
)
def test_the_python_tests_of_a_domain_are_held_to_the_same(box, code, outcome):
    suite = Suite(python=[{"name": "test_it", "code": code}])
    assert check_domain(LAMP, suite=suite, sandbox=box, portability=False).results[0].outcome == outcome


def test_a_python_test_catches_a_domain_only_by_an_assertion(box):
    free = LAMP.replace(":precondition (fuelled)", "")
    domains = [free, LAMP, LAMP.replace("light", "kindle"), "(define", free]
    test = PythonTest(name="test_it", code=NEEDS_FUEL)
    assert python_catches(test, domains, box) == [True, False, False, False, True]
    excused = PythonTest(name="test_it", code="import pytest\n@pytest.mark.xfail\n" + NEEDS_FUEL)
    assert python_catches(excused, [free], box) == [False]
