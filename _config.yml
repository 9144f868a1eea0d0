title: Regret, Checked
author: the regretbook authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, build, docs, slides, tests, web]
bibtex_bibfiles: [chapters/references.bib]

withhold_solutions: []  # Chapters to publish without their solutions: [ucb, mdps], say, or all.

execute:
  execute_notebooks: "off"  # tools/site/execution.py runs them.
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath]

html:
  favicon: _static/favicon.svg

repository:
  url: ""  # The book's address on GitHub. Setting it turns on the Binder and Colab buttons.
  branch: main

latex:
  use_jupyterbook_latex: false
  latex_engine: xelatex
  latex_documents:
    targetname: book.tex

launch_buttons:
  notebook_interface: jupyterlab
  thebe: false

sphinx:
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon]
  local_extensions:
    tools.site.extension: .
  recursive_update: true  # Otherwise our theme options would replace Jupyter Book's.
  config:
    numfig: false  # The notebooks hold their own numbers.
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: "Show code"
    nb_code_prompt_hide: "Hide code"
    default_role: py:obj  # `Runs` in a docstring links to its entry.
    add_module_names: false
    autodoc_default_options: {members: true, member-order: bysource, no-value: true}
    autodoc_typehints: none  # tools/site/docstrings.py puts back those that can be links.
    napoleon_attr_annotations: false
    napoleon_use_ivar: true
    python_use_unqualified_type_names: true
    bibtex_reference_style: round_brackets
    bibtex_default_style: plain
    html_scaled_image_link: false  # _static/figures.js enlarges a figure where it stands.
    mathjax3_config:
      chtml: {matchFontHeight: false, scale: 1.13}  # A formula is as wide whatever the reader's fonts.
      options: {menuOptions: {settings: {inTabOrder: false}}}
    html_theme_options:
      navbar_persistent: []  # Otherwise the menu does not open on a phone.
