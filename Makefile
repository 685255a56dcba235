PYTHON ?= python3
BIN := $(abspath .venv/bin)

WEB ?= 8080

.PHONY: sim web bundle test browser-test lint bench appliance-test arm-test chip-test flash hardware pictures

sim: .venv/.base
	$(BIN)/scoreboard sim $(ARGS)

web: .venv/.web
	$(BIN)/scoreboard sim --web $(WEB) $(ARGS)

bundle: .venv/.base
	$(BIN)/scoreboard bundle dist/scoreboard.bundle $(ARGS)

# evdev needs a C compiler. Without it the numpad's tests are skipped.
test: .venv/.test .venv/.web .venv/.camera
	-@$(MAKE) -s .venv/.numpad
	$(BIN)/pytest -q -n auto $(ARGS)

# This needs Chromium on the PATH.
browser-test: .venv/.test .venv/.web .venv/.browser
	$(BIN)/pytest -q tests/web/test_in_a_browser.py tests/web/test_competitions_in_a_browser.py $(ARGS)

lint: .venv/.test .venv/.web .venv/.camera .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(MAKE) -C firmware check BIN=$(BIN)

bench: .venv/.test .venv/.web .venv/.camera
	$(BIN)/python -m tests.bench $(ARGS)

appliance-test: .venv/.test .venv/.camera
	$(BIN)/python -m tests.appliance x86 $(ARGS)

arm-test: .venv/.test .venv/.camera
	$(BIN)/python -m tests.appliance arm $(ARGS)

chip-test: .venv/.test
	$(BIN)/python -m tests.chip $(ARGS)

flash: .venv/.tools
	$(MAKE) -C firmware flash BIN=$(BIN)

hardware: .venv/.tools
	$(MAKE) -B -C hardware BIN=$(BIN)

pictures: .venv/.test
	$(BIN)/python -m tests.screens.references

.venv/.base: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -e .
	touch $@

# The stamp's name is the extra's.
.venv/.%: .venv/.base
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	touch $@
