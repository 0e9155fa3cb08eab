if exists('b:current_syntax')
  finish
endif
runtime! syntax/c.vim
syntax keyword cStorageClass kernel __kernel global __global local __local constant __constant private __private
let b:current_syntax = 'opencl'
