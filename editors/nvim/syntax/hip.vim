" HIP is spelled like CUDA.
runtime! syntax/cuda.vim
