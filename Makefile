# The pins have wheels for these versions alone.
IS_SUITABLE := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'
PYTHON ?= $(shell for p in python3.11 python3 python3.12 python3.13 python3.14; do \
	$$p $(IS_SUITABLE) 2>/dev/null && break; p=python3; done; echo $$p)
BIN := .venv/bin
INSTALLED := .venv/installed
BUILD := $(BIN)/jupyter-book build . --warningiserror --keep-going
PORT ?= 8000

.PHONY: book site serve test test-site test-published test-marking test-wheel lab refresh tidy lint \
	pdf sheets slides bench mutate fuzz reseed clean chapter

# Sphinx deletes nothing, and an old file could hold a solution that is now withheld.
book: $(INSTALLED)
	rm -rf _build/html
	$(BUILD)

site: pdf sheets
	$(BIN)/python -m tools.live.build
	rm -rf _build/html
	REGRETBOOK_SITE=1 $(BUILD)
	$(BIN)/python -m tools.slides
	$(BIN)/python -m tools.site.downloads

serve: $(INSTALLED)
	@test -f _build/html/index.html || { echo "There is nothing to serve: run make site" >&2; exit 1; }
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest --nbval

# Tests the pages that `make book` or `make site` built.
test-site: $(INSTALLED)
	$(BIN)/python -m pip install --quiet -r requirements-site.txt
	$(BIN)/pytest tests/site -m site --dist load

# Tests what `make site` adds to them.
test-published: $(INSTALLED)
	$(BIN)/python -m pip install --quiet -r requirements-site.txt
	$(BIN)/pytest tests/site -m published --dist load

test-marking: $(INSTALLED)
	$(BIN)/python -m pip install --quiet -r requirements-marking.txt
	$(BIN)/pytest tests/test_marking.py -m marking -n 0

test-wheel: $(INSTALLED)
	$(BIN)/pytest tests/test_wheel.py -m wheel -n 0

pdf: $(INSTALLED)
	$(BUILD) --builder latex
	cd _build/latex && latexmk -pdfxe -interaction=nonstopmode -halt-on-error -quiet book.tex

sheets: $(INSTALLED)
	$(BIN)/python -m tools.homework.sheets

slides: book
	$(BIN)/python -m tools.slides

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

mutate: $(INSTALLED)
	$(BIN)/python -m pip install --quiet -r requirements-trials.txt
	$(BIN)/python -m tools.trials.altered_checks $(ONLY)
	$(BIN)/python -m tools.trials.planted_faults
	$(BIN)/python -m tools.trials.mutants

fuzz: $(INSTALLED)
	$(BIN)/python -m tools.trials.fuzz_claims
	$(BIN)/python -m tools.trials.fuzz_facts

reseed: $(INSTALLED)
	$(BIN)/python -m tools.trials.seeds $(ONLY)

lab: $(INSTALLED)
	$(BIN)/jupyter-lab --LabApp.default_url=/lab/tree/chapters/intro.ipynb

# `make refresh ONLY=chapters/bandits/ucb.ipynb` refreshes one notebook.
refresh: $(INSTALLED)
	$(BIN)/python -m tools.refresh $(ONLY)

# After an edit to prose alone.
tidy: $(INSTALLED)
	$(BIN)/python -m tools.refresh --no-run

chapter: $(INSTALLED) ## start a chapter: NAME="bandits/Linear bandits", and perhaps AFTER=thompson
	@$(BIN)/python -m tools.chapter "$$NAME" "$$AFTER" $(filter-out $@,$(MAKECMDGOALS))

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

clean:
	rm -rf _build
	find regretbook -name '*.nb[ic]' -delete

# A .venv that an unsuitable Python made, or that was left half made, is replaced.
$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) $(IS_SUITABLE) || { echo "The book needs Python 3.11 to 3.14, and $(PYTHON) is not one of those:" \
		"install one, then run make PYTHON=/path/to/it" >&2; exit 1; }
	@{ $(BIN)/python $(IS_SUITABLE) && $(BIN)/python -m pip --version; } >/dev/null 2>&1 \
		|| $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
