# The install that needs no ROS and no compiler. These jobs have not run yet.
name: laptops

on: [push, pull_request]

permissions:
  contents: read

jobs:
  without-ros:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: python -m pip install ".[view]" psutil pytest
      # With no pythonpath, the tests use what was installed and not the checkout.
      - run: python -m pytest --noconftest -o pythonpath= src/rescue_bringup/test/test_without_ros.py
