-- .cl is also Common Lisp's suffix. Lisp starts with a form or a comment, and OpenCL never does.
local function opencl_or_lisp(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, 50, false) or {}) do
    if line:find('%S') then
      return (line:find('^%s*[;(]') or line:find('^%s*#[|+-]')) and 'lisp' or 'opencl'
    end
  end
  return 'opencl'
end

vim.filetype.add({ extension = { hip = 'hip', cl = opencl_or_lisp, clh = 'opencl' } })
