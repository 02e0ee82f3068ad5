site_name: dstheory
use_directory_urls: false
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options: {show_source: false, show_root_heading: true, show_root_full_path: false, show_signature_annotations: true, separate_signature: true}
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Belief functions:
      - library.md
      - verify.md
      - rules.md
  - TOPPER:
      - predict.md
      - calibrate.md
      - adapters.md
      - method.md
      - inputs.md
      - formats.md
      - outputs.md
  - Reference:
      - reference/dstheory.md
      - reference/topper_plugins.md
      - figures.md
      - limits.md
      - architecture.md
      - changelog.md
