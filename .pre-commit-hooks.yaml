- id: lanewise
  name: lanewise
  description: Checks the memory accesses of GPU kernels.
  entry: lanewise --check
  language: python
  files: (?i)\.(cu|cuh|cuinl|hip|cl|clh|wgsl|py|rs|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp)$
  # One run sees the launches in all the files, and has threads of its own.
  require_serial: true
