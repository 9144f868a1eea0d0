# The pins have wheels for these versions alone.
IS_SUITABLE := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'
PYTHON ?= $(shell for p in python3.11 python3 python3.12 python3.13 python3.14; do \
	$$p $(IS_SUITABLE) 2>/dev/null && break; p=python3; done; echo $$p)
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALL := $(BIN)/python -m pip install --quiet
BUILD := $(BIN)/jupyter-book build . --warningiserror --keep-going
EXTRA := site or full_site or marking or wheel
PORT ?= 8000

.PHONY: help book site serve lab quick test test-site lint refresh tidy pdf sheets slides bench \
	chapter trials lock clean _tex _runtime _pages _decks

help: ## list these commands
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "make %-10s %s\n", $$1, $$2 }'

# Sphinx deletes nothing, and an old file could hold a solution that is now withheld.
book: $(INSTALLED) ## build the pages, in _build/html
	rm -rf _build/html
	$(BUILD)

site: $(INSTALLED) ## build the pages with cells that run, and the downloads; needs Node and TeX
	$(MAKE) --jobs 3 pdf _pages _decks sheets
	$(BIN)/python -m tools.site.downloads

serve: $(INSTALLED) ## show the built pages on port 8000, or on PORT=...
	@test -f _build/html/index.html || { echo "There is nothing to serve: run make site" >&2; exit 1; }
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html $(PORT)

lab: $(INSTALLED) ## open the chapters in JupyterLab
	$(BIN)/jupyter-lab --LabApp.default_url=/lab/tree/chapters/intro.ipynb

quick: lint ## lint, and run the tests and notebooks that need no long run
	$(BIN)/pytest --nbval --quiet -m "not (slow or $(EXTRA))"

test: $(INSTALLED) ## run the unit tests, and every notebook against its stored output
	$(BIN)/pytest --nbval

test-site: $(INSTALLED) ## test what make site built, the marking of its sheets, and its wheel
	$(INSTALL) -r requirements-site.txt -r requirements-marking.txt
	$(BIN)/pytest tests/test_wheel.py tests/test_marking.py tests/site -m "$(EXTRA)" --dist loadgroup

lint: $(INSTALLED) ## run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

refresh: $(INSTALLED) ## run the notebooks, or ONLY=chapters/bandits/ucb.ipynb, and store their outputs
	$(BIN)/python -m tools.refresh $(ONLY)

tidy: $(INSTALLED) ## rewrite what is made from the notebooks; enough after an edit to prose
	$(BIN)/python -m tools.refresh --no-run

chapter: $(INSTALLED) ## start a chapter: NAME="bandits/Linear bandits", and perhaps AFTER=thompson
	@$(BIN)/python -m tools.chapter "$$NAME" "$$AFTER" $(filter-out $@,$(MAKECMDGOALS))

pdf: _tex ## build _build/latex/book.pdf
	cd _build/latex && latexmk -pdfxe -interaction=nonstopmode -halt-on-error -quiet book.tex

sheets: $(INSTALLED) ## write the problem sheets to _build/sheets, and nbgrader's course to _build/course
	$(BIN)/python -m tools.homework.sheets

slides: book ## build the decks, in _build/slides
	$(BIN)/python -m tools.slides

bench: $(INSTALLED) ## time the simulator: docs/performance.md
	$(BIN)/python -m benchmarks

trials: $(INSTALLED) ## see that a wrong formula or algorithm would be noticed: docs/trials.md
	$(INSTALL) -r requirements-trials.txt
	for trial in altered_checks altered_facts planted_faults mutants \
		fuzz_claims fuzz_facts fuzz_general seeds; do \
		$(BIN)/python -m tools.trials.$$trial || exit; done

# It cannot use .venv, which no longer installs once a pin disagrees with the lock. uv keeps the
# versions that it finds in the lock, and must not also take them as constraints.
lock: ## rewrite constraints.txt, after an edit to requirements*.txt
	$(PYTHON) -m venv _build/uv
	_build/uv/bin/python -m pip install --quiet uv==0.14.0
	grep -hv -e '^-c' -e '^--' requirements*.txt | _build/uv/bin/uv pip compile - --quiet \
		--universal --python-version 3.11 --no-emit-package regretbook --no-annotate \
		--custom-compile-command "make lock" --output-file constraints.txt

clean: ## remove _build, and the compiled loops
	rm -rf _build
	find regretbook -name '*.nb[ic]' -delete

# The parts of the site. The first runs the notebooks, whose results the last two read.
_tex: $(INSTALLED)
	$(BUILD) --builder latex

_runtime: $(INSTALLED)
	$(BIN)/python -m tools.live.build

_pages: _tex _runtime
	rm -rf _build/html
	REGRETBOOK_SITE=1 $(BUILD)

_decks: _tex
	$(BIN)/python -m tools.slides

# A .venv that an unsuitable Python made, or that was left half made, is replaced.
$(INSTALLED): requirements.txt constraints.txt pyproject.toml
	@$(PYTHON) $(IS_SUITABLE) || { echo "The book needs Python 3.11 to 3.14, and $(PYTHON) is not one of those:" \
		"install one, then run make PYTHON=/path/to/it" >&2; exit 1; }
	@{ $(BIN)/python $(IS_SUITABLE) && $(BIN)/python -m pip --version; } >/dev/null 2>&1 \
		|| $(PYTHON) -m venv --clear .venv
	$(INSTALL) --no-compile -r requirements.txt
	@# pip would compile on one core, and the libraries' tests too. Some files are not meant to compile.
	@$(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
	touch $@
