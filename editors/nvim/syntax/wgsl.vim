if exists('b:current_syntax')
  finish
endif
syntax keyword wgslStatement break case continue continuing default discard else for if loop return switch while
syntax keyword wgslKeyword alias const const_assert diagnostic enable fn let override requires struct var
syntax keyword wgslBoolean true false
syntax keyword wgslType array atomic bool f16 f32 i32 u32 ptr sampler sampler_comparison
syntax match wgslType /\v<((vec[234]|mat[234]x[234])[fhiu]?|texture_\w+)>/
syntax match wgslAttribute /@\s*\w\+/
syntax match wgslNumber /\v<\d(\w|\.)*/
syntax match wgslComment '//.*'
syntax region wgslBlockComment start='/\*' end='\*/' contains=wgslBlockComment
highlight default link wgslStatement Statement
highlight default link wgslKeyword Keyword
highlight default link wgslBoolean Boolean
highlight default link wgslType Type
highlight default link wgslAttribute PreProc
highlight default link wgslNumber Number
highlight default link wgslComment Comment
highlight default link wgslBlockComment Comment
let b:current_syntax = 'wgsl'
