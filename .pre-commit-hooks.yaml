- id: lanewise
  name: lanewise
  description: Checks the memory accesses of GPU kernels. Needs lanewise on the PATH.
  entry: lanewise --check
  language: system
  files: \.(cu|cuh|hip|cl|wgsl|py|rs)$
  # One run sees the launches in all the files, and has threads of its own.
  require_serial: true
