"""Maps the source folders to packages and builds the Cython kernels.

WORLDGEN_CHECKED=1 builds them with every array access checked, for tests.
"""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECKED = os.environ.get("WORLDGEN_CHECKED") == "1"
FOLDERS = {
    "worldgen": "worldgen",
    "worldgen.domains": "domains",
    "worldgen_ext": "ext/worldgen_ext",
    "worldgen_planner": "planner/worldgen_planner",
    "worldgen_sandbox": "sandbox/worldgen_sandbox",
}
DATA = [
    "Dockerfile",
    "py.typed",
    *(f"**/*.{suffix}" for suffix in ["css", "jinja", "js", "json", "md", "pddl", "pyi", "twl2", "txt"]),
]
OPTIMISATION = [] if "-O" in os.environ.get("CXXFLAGS", "") else ["-O2"]
FLAGS = ["-O1", "-D_GLIBCXX_ASSERTIONS", "-UNDEBUG"] if CHECKED else OPTIMISATION
NEEDS_A_COMPILER = """worldgen's planner needs a C++20 compiler and Python's headers, and `{}` fails.
  Debian, Ubuntu: apt install g++ python3-dev     Fedora: dnf install gcc-c++ python3-devel
  macOS: xcode-select --install                   Another compiler: set CXX
{}"""


def require_compiler():
    compiler = os.environ.get("CXX") or sysconfig.get_config_var("CXX") or "c++"
    flags = ["-std=c++20", "-fsyntax-only", f"-I{sysconfig.get_path('include')}", "-xc++", "-"]
    source = "#include <Python.h>\n#include <bit>\nint bits = std::popcount(1u);"
    try:
        tried = subprocess.run([*shlex.split(compiler), *flags], input=source, capture_output=True, text=True)
    except OSError as error:
        sys.exit(NEEDS_A_COMPILER.format(compiler, error))
    if tried.returncode:
        sys.exit(NEEDS_A_COMPILER.format(compiler, tried.stderr[:300]))


if {"bdist_wheel", "editable_wheel", "build", "build_ext"} & set(sys.argv):
    require_compiler()

kernels = [
    Extension(
        f"worldgen_ext.{source.stem}",
        [str(source)],
        language="c++",
        extra_compile_args=["-std=c++20", "-g0", *FLAGS],
    )
    for source in sorted(Path(FOLDERS["worldgen_ext"]).glob("*.pyx"))
]

setup(
    package_dir=FOLDERS,
    packages=[*FOLDERS, *(f"{name}.{sub}" for name, at in FOLDERS.items() for sub in find_packages(at))],
    package_data={"": DATA, "worldgen.domains": ["**/*.jsonl", "**/*.py"]},
    options={"build_ext": {"parallel": os.cpu_count()}},
    ext_modules=cythonize(
        kernels,
        include_path=["ext"],
        build_dir="build/checked" if CHECKED else "build/fast",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "binding": False,
        },
    ),
)
