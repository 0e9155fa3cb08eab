name: lanewise
description: Checks the memory accesses of CUDA, HIP, OpenCL, WGSL, Triton, Taichi and CubeCL kernels, and annotates the findings.
inputs:
  paths:
    description: Files and folders to check, one to a line.
    default: .
  flags:
    description: More arguments for lanewise, one to a line.
    default: ''
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
      env:
        LANEWISE_PATHS: ${{ inputs.paths }}
        LANEWISE_FLAGS: ${{ inputs.flags }}
