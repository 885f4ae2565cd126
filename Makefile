PYTHON ?= python3
BIN := .venv/bin
# Trainers' packages conflict with each other, so each gets an environment of its own.
ISOLATED := openenv verifiers prime ray torch inspect skyrl verl
ENVS := .venv/isolated
BENCH := outputs/bench

PACKAGES_openenv := -e . openenv==0.10.0
PACKAGES_verifiers := -e ".[verifiers]"
PACKAGES_prime := -e ".[prime]"
PACKAGES_ray := -e ".[ray]"
PACKAGES_torch := -e ".[torch,train,trl]"
PACKAGES_inspect := -e ".[inspect]"
PACKAGES_skyrl := -e ".[skyrl]" transformers
# What verl's agent and reward loops import. It needs an older transformers than TRL gets.
PACKAGES_verl := -e ".[data]" transformers==5.9.0 aiohttp cachetools codetiming hydra-core \
	importlib-metadata networkx orjson psutil pyvers ray setuptools sympy

# Installs skip compiling, so bytecode must be kept as modules are first imported.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-browser test-installs test-integrations bench
.SECONDARY:

demo: .venv/installed-ingest,fit
	$(BIN)/tutorium demo

test: .venv/installed-dev
	$(BIN)/pytest tests

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-browser: .venv/installed-dev
	$(BIN)/pytest tests/browser

test-installs: .venv/installed-dev
	$(BIN)/pytest tests/installs -k "$(INSTALLS)"

test-integrations: $(ISOLATED:%=test-with-%)

test-with-%: $(ENVS)/%/installed
	$(ENVS)/$*/bin/pytest tests/isolated/$*

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -e ".[$*]"
	touch $@

$(ENVS)/%/installed: pyproject.toml | .venv/installed-dev
	$(BIN)/python -m venv $(ENVS)/$*
	$(if $(filter torch,$*),$(ENVS)/$*/bin/pip install --quiet --no-compile torch==2.13.0)
	$(BIN)/uv pip install --quiet --python $(ENVS)/$* $(PACKAGES_$*) pytest hypothesis
	touch $@

# torch is borrowed, and what depends on it is installed bare, so that no CUDA is downloaded.
$(ENVS)/verl/installed: pyproject.toml | $(ENVS)/torch/installed
	$(BIN)/python -m venv --without-pip $(ENVS)/verl
	ln -sf "$(CURDIR)"/$(ENVS)/torch/lib/*/site-packages/*torch* $(ENVS)/verl/lib/*/site-packages/
	$(BIN)/uv pip install --quiet --python $(ENVS)/verl $(PACKAGES_verl) pytest hypothesis
	$(BIN)/uv pip install --quiet --python $(ENVS)/verl --no-deps \
		verl==0.9.1 accelerate peft tensordict==0.10.0 torchdata
	touch $@

# Every published figure that needs no outside data. docs/benchmarks.md names the others.
bench: .venv/installed-dev $(ENVS)/openenv/installed $(ENVS)/torch/installed
	rm -rf $(BENCH) && mkdir -p $(BENCH)
	$(BIN)/python -m benchmarks.simulator --repeats 15
	$(ENVS)/openenv/bin/python -m benchmarks.server
	$(ENVS)/torch/bin/tutorium train --reward composite --out $(BENCH)/composite.safetensors
	$(BIN)/python -m benchmarks.tutors $(BENCH)/composite.safetensors
	$(BIN)/python -m benchmarks.fixed_schedule
	$(BIN)/python -m benchmarks.fixed_schedule --task knowledge_gaps
	$(BIN)/python -m benchmarks.fit_accuracy
	$(BIN)/python -m benchmarks.fit_recovery --students 500
	$(BIN)/python -m benchmarks.fit_cost
	$(BIN)/python -m benchmarks.grader_speed
	$(BIN)/python -m benchmarks.reward_corpus
	$(BIN)/python -m benchmarks.reward_styles
	$(BIN)/python -m benchmarks.reward_climber --seed 4 --passages 3 --steps 400
	$(BIN)/python -m benchmarks.lesson
	$(ENVS)/torch/bin/python -m benchmarks.sample_groups --out $(BENCH)/groups.jsonl
	$(BIN)/python -m benchmarks.reward_spread $(BENCH)/groups.jsonl
	$(ENVS)/torch/bin/python -m benchmarks.rl_evidence train $(BENCH)/rl
	$(ENVS)/torch/bin/python -m benchmarks.rl_evidence report $(BENCH)/rl
