title: Imbalance Lab
author: the Imbalance Lab team
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**/.*"]

# The site shows the stored outputs. nbval proves that the code still gives them.
execute:
  execute_notebooks: "off"
  stderr_output: error

parse:
  myst_enable_extensions: [deflist, dollarmath]

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon]
  local_extensions:
    explorers: book/_ext
    glossary_links: book/_ext
    offline_site: book/_ext
    search: book/_ext
  config:
    html_static_path: [book/_static]
    html_css_files: [course.css]
    html_js_files: [course.js]
    templates_path: [book/_templates]
    html_favicon: book/_static/favicon.svg
    html_context:
      default_mode: auto
    html_theme_options:
      # The theme's default adds a second search box and breaks the phone menu.
      navbar_persistent: []
    myst_heading_anchors: 3
    nb_merge_streams: true
    add_module_names: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    default_role: literal
    toc_object_entries_show_parents: hide
    nitpick_ignore_regex: [["py:class", "pandas[.]DataFrame|altair[.].*"]]
