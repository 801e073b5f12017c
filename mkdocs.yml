site_name: awe_keras
site_dir: build/site
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
hooks: [scripts/site_hooks.py]
validation:
  anchors: warn
  omitted_files: info
not_in_nav: /awe_keras/
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: ["scripts/site_hooks.py:MarkdownDocstrings"]
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_if_no_docstring: true
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_labels: false
            docstring_options: {warnings: false, returns_multiple_items: false}
nav:
  - README.md
  - docs/tutorial.md
  - Guides:
      - docs/ranking.md
      - docs/checking.md
      - docs/own-data.md
      - docs/training.md
      - docs/distillation.md
      - docs/own-model.md
      - docs/word-pairs.md
      - docs/pretrained-encoder.md
      - docs/recipes.md
      - docs/devices.md
      - docs/onnx.md
      - docs/deployment.md
  - docs/how-it-works.md
  - Layers:
      - docs/layers.md
      - docs/layers/asymmetric-embedding.md
      - docs/layers/negative-sampling-loss.md
      - docs/layers/awe-decomp-attention.md
      - docs/layers/dynamic-conv.md
      - docs/layers/position-aware-conv.md
  - Reference:
      - reference/python.md
      - reference/flags.md
      - docs/python-api.md
      - docs/command-line.md
      - docs/formats.md
      - docs/upgrading.md
  - Figures:
      - docs/accuracy.md
      - docs/speed.md
      - docs/reproduction.md
  - Changing the package:
      - docs/architecture.md
      - BUILD.md
