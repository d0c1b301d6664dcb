# Every target sets up .venv first, so each works on a fresh clone.
PYTHON ?= python3
PORT ?= 8000
CHAPTER ?=

BIN := .venv/bin
READY := .venv/.ready
ENGINES := .venv/.engines
LAB_SETTINGS := .venv/share/jupyter/lab/settings/overrides.json
# nbval runs a notebook's cells in order, so they must stay on one worker.
PYTEST := $(BIN)/pytest -n 2 --dist loadscope

.PHONY: serve book lab handouts test test-all lint refresh claims bench lock

serve: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

book: $(READY)
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going

lab: $(READY) $(LAB_SETTINGS)
	$(BIN)/jupyter lab --ip 127.0.0.1 --allow-root book

handouts: $(READY)
	$(BIN)/python book/_ext/handouts.py _build/handouts

test: $(READY)
	$(PYTEST)

test-all: test book $(LAB_SETTINGS) $(ENGINES)
	$(BIN)/pytest -n 2 --dist loadgroup -m full tests

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# All lessons, or one: make refresh CHAPTER=04
refresh: $(READY)
	$(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.coalesce_streams=True book/$(CHAPTER)*.ipynb

# Each lesson's conclusions, on five seeds. All lessons, or one: make claims CHAPTER=04
claims: $(READY)
	$(BIN)/python book/_ext/claims.py $(CHAPTER)
	$(if $(CHAPTER),,$(BIN)/python book/_ext/landing_figure.py)

# All benchmarks, or some: make bench ONLY="ranking sql"
bench: $(READY) $(ENGINES)
	$(BIN)/python -m pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(ONLY)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	{ echo '# Every version pinned. Rebuild with: make lock'; echo '-e .'; \
	  uv pip compile pyproject.toml --extra course --extra dev --universal \
	    --python-version 3.11 --quiet --no-annotate --no-header; } > requirements.new
	mv requirements.new requirements.txt

# JupyterLab takes the arrow keys for its headings; this gives them to the slides.
$(LAB_SETTINGS): book/_ext/overrides.json | $(READY)
	mkdir -p $(@D)
	cp $< $@

$(ENGINES): tests/requirements.txt | $(READY)
	$(BIN)/python -m pip install --quiet -r $<
	touch $@

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit("Python 3.11 to 3.13 is needed. Try: make PYTHON=python3.13")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
