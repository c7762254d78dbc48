from pathlib import Path

from setuptools import find_packages, setup

PACKAGE = "rescue_bringup"
ROOT = Path("../..")
CONFIG = [
    (f"share/{PACKAGE}/{file.parent.relative_to(ROOT)}", [str(file)])
    for file in sorted(ROOT.glob("config/**/*.*"))
]

setup(
    name=PACKAGE,
    version="0.1.0",
    packages=find_packages(exclude=["test"]),
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        *CONFIG,
    ],
    package_data={"": ["*.css", "*.html", "*.txt"]},
    entry_points={"console_scripts": ["rescue = rescue_bringup.cli:main"]},
)
