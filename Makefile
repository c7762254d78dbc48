# Every target does its own set-up, in .venv. `make play WORLD=my.wbt` plays your own world.
PYTHON ?= python3
WORLDS ?= $(wildcard ../shared/erebus/worlds/match_*.wbt)
BIN := .venv/bin
READY := .venv/ready

# A sourced ROS would mix its libraries with those of the wheels.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH
export ROS_AUTOMATIC_DISCOVERY_RANGE ?= LOCALHOST

.PHONY: play test test-rviz test-windows firmware bench setup

play: $(READY)
	$(BIN)/rescue play $(if $(WORLD),"$(WORLD)",--season 2027)

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Plays a bag of each league into Debian's RViz, and saves a screenshot of each in runs/rviz.
test-rviz: $(READY)
	@command -v rviz >/dev/null || { echo "First: sudo apt install rviz python3-rosbag python3-rosmaster xvfb libgl1-mesa-dri"; exit 1; }
	$(BIN)/pytest src/rescue_bringup/test/bags/in_rviz.py

# Builds the example sketch for an Uno, and runs it in simavr.
firmware: $(READY)
	@command -v avr-gcc >/dev/null || { echo "First: sudo apt install gcc-avr avr-libc arduino-core-avr libsimavr-dev libelf-dev"; exit 1; }
	$(BIN)/pytest -s firmware/test

# Installs the project on Windows Python under Wine, and plays a controller there.
test-windows: $(READY)
	.ci/windows

bench: $(READY)
	$(if $(WORLDS),,$(error No worlds found. Name some: make bench WORLDS="a.wbt b.wbt"))
	$(BIN)/rescue bench $(WORLDS) --seeds 3 --out runs/bench

setup: $(READY)

$(READY): pyproject.toml $(wildcard compat/*.* src/rescue_interfaces/msg/*)
	@command -v $(PYTHON) >/dev/null || { echo "$(PYTHON) not found: install Python 3.11 or later."; exit 1; }
	@$(PYTHON) compat/check_machine.py
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@echo "Installing ROS 2 and building the messages. The first time takes about two minutes."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@
