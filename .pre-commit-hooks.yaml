# The program runs files in parallel itself, and reports a header's finding once a run.
- id: cuda-index-lint
  name: cuda-index-lint
  description: Finds CUDA index and launch bugs. Builds the program when it is first used.
  entry: cuda-index-lint
  language: python
  files: \.(cuh?|py|ipynb)$
  require_serial: true

- id: cuda-index-lint-system
  name: cuda-index-lint
  description: Finds CUDA index and launch bugs, with the cuda-index-lint that is on PATH.
  entry: cuda-index-lint
  language: system
  files: \.(cuh?|py|ipynb)$
  require_serial: true
