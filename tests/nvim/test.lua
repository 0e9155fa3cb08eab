local function await(what, read, wanted)
  local last
  vim.wait(30000, function()
    last = read()
    return last:find(wanted) ~= nil
  end, 10)
  assert(last:find(wanted), ('%s should match %q, and is:\n%s'):format(what, wanted, last))
end

local function joined(items, describe)
  local words = vim.tbl_map(describe, items)
  table.sort(words)
  return table.concat(words, ', ')
end

local function diagnostics()
  return joined(vim.diagnostic.get(0), function(each)
    return ('%s@%d'):format(each.code, each.lnum + 1)
  end)
end

local function hints()
  return joined(vim.lsp.inlay_hint.get({ bufnr = 0 }), function(each)
    return each.inlay_hint.label
  end)
end

local function lenses()
  return joined(vim.lsp.codelens.get({ bufnr = 0 }), function(each)
    return each.lens.command.title
  end)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function hover_window()
  local window = vim.b.lsp_floating_preview
  return window and text_of(vim.api.nvim_win_get_buf(window)) or ''
end

local function filetype_of(name, text)
  vim.fn.writefile(vim.split(text, '\n'), name)
  vim.cmd.edit(name)
  return vim.bo.filetype
end

vim.cmd.edit('transpose.cu')
await('the diagnostics', diagnostics, '^bank%-conflict@16, uncoalesced@7$')
await('the hints', hints, '^32%-way, stride 4096 B$')
await('the lenses', lenses, 'block 32×32, grid 32×32, from transpose.cu:23 · race%-free')

vim.fn.search('tile\\[tx\\]')
vim.lsp.buf.hover()
await('the hover', hover_window, 'stride 128 B · aligned to 4 B · unique per thread')
await('the hover', hover_window, '32 wavefronts per request, ideal 1')
await('the hover', hover_window, 'banks   █·')

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, 'Pad the rows of tile by 1')
  end,
})
await('the diagnostics after padding', diagnostics, '^uncoalesced@7$')
await('the hints after padding', hints, '^stride 4096 B$')

vim.ui.input = function(_, answer) -- luacheck: ignore 122
  answer('1,32')
end
vim.api.nvim_win_set_cursor(0, { 4, 0 })
await('the lenses', lenses, 'transpose.cu:22')
vim.lsp.codelens.run()
-- Once a buffer has been edited, Neovim 0.12 ignores the server's requests to refresh its lenses.
await('the lenses after trying a shape', function()
  vim.lsp.codelens.enable(false, { bufnr = 0 })
  vim.lsp.codelens.enable(true, { bufnr = 0 })
  vim.wait(500)
  return lenses()
end, 'block 1×32 %(given%)')

vim.cmd('bwipeout!')
assert(filetype_of('a.hip', '// HIP') == 'hip')
assert(filetype_of('b.cl', '(defun f ())') == 'lisp')
assert(filetype_of('c.cl', 'kernel void k(global int *p) { p[get_global_id(0) * 9] = 0; }') == 'opencl')
await('the diagnostics of OpenCL', diagnostics, '^uncoalesced@1$')

local shader = '@group(0) @binding(0) var<storage, read_write> p: array<f32>; @compute @workgroup_size(64) '
  .. 'fn k(@builtin(global_invocation_id) id: vec3u) { p[id.x * 9] = 0; }'
assert(filetype_of('d.wgsl', shader) == 'wgsl')
await('the diagnostics of WGSL', diagnostics, '^uncoalesced@1$')

local script = 'import taichi as ti\nx = ti.field(float, 4096)\n'
  .. '@ti.kernel\ndef k():\n  for i in range(64): x[i * 9] = 0'
assert(filetype_of('e.py', script) == 'python')
await('the diagnostics of Taichi', diagnostics, '^uncoalesced@5$')

vim.cmd.checkhealth('lanewise')
await('the health report', function()
  return text_of(0)
end, 'OK lanewise %d')
print('Neovim: all passed\n')
