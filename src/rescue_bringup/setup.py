import runpy
from pathlib import Path

from setuptools import find_packages, setup

PACKAGE = "rescue_bringup"
ROOT = Path("../..")
SHARED = [
    (f"share/{PACKAGE}/{file.parent.relative_to(ROOT)}", [str(file)])
    for pattern in ("config/**/*.*", "launch/*.*")
    for file in sorted(ROOT.glob(pattern))
]
EXECUTABLES = runpy.run_path(f"{PACKAGE}/executables.py")["EXECUTABLES"]

setup(
    name=PACKAGE,
    version="0.1.0",
    packages=find_packages(exclude=["test"]),
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        *SHARED,
    ],
    package_data={"": ["*.css", "*.js", "*.txt"]},
    entry_points={
        "console_scripts": [
            "rescue = rescue_bringup.cli:main",
            *(f"{name} = rescue_bringup.processes.entry:main" for name in EXECUTABLES),
        ]
    },
)
