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

local function answer_with(...)
  local answers, prompts = { ... }, {}
  vim.ui.input = function(options, answer) -- luacheck: ignore 122
    table.insert(prompts, options.prompt .. options.default)
    answer(table.remove(answers, 1))
  end
  return function()
    return table.concat(prompts, '\n')
  end
end

local function buffer_text()
  return text_of(0)
end

local prompts = answer_with('wide', '1x32')
vim.api.nvim_win_set_cursor(0, { 4, 0 })
await('the lenses', lenses, 'transpose.cu:22')
vim.lsp.codelens.run()
await('the prompts', prompts, '^Block for transpose_direct: 32×32\na shape is .*: wide$')
await('the text', buffer_text, '\n// lanewise: block 1,32\n__global__ void transpose_direct')
await('the lenses after setting a shape', lenses, 'block 1×32 %(given%), [^·]*· race%-free')

vim.cmd('bwipeout!')
filetype_of('race.cu', [[
__global__ void reverse(float *data) {
  __shared__ float tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[63 - threadIdx.x];
}
void run(float *data) { reverse<<<1, 64>>>(data); }]])
await('both sides of a race', diagnostics, '^race@3, race@4$')
vim.api.nvim_win_set_cursor(0, { 3, 2 })
vim.lsp.buf.hover()
await('the hover on a race', hover_window, 'races with line 4.*thread %d+ +thread %d+.*line 3 +writes tile')

vim.api.nvim_win_set_cursor(0, { 4, 23 })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, 'Suppress race in all of reverse')
  end,
})
await('a suppression without a reason', diagnostics, '^bad%-directive@1, race@4, race@5$')
vim.api.nvim_feedkeys(vim.keycode('it is a test<Esc>'), 'tx', false)
await('the text', buffer_text, '^// lanewise: ignore%[race%] it is a test\n__global__')
await('a suppression with a reason', diagnostics, '^$')

vim.cmd('bwipeout!')
assert(filetype_of('a.hip', '// HIP') == 'hip')
assert(filetype_of('b.cl', '(defun f ())') == 'lisp')
assert(filetype_of('c.cl', 'kernel void k(global int *p) { p[get_global_id(0) * 9] = 0; }') == 'opencl')
await('the diagnostics of OpenCL', diagnostics, '^uncoalesced@1$')

local shader = '@group(0) @binding(0) var<storage, read_write> p: array<f32>; @compute @workgroup_size(64) '
  .. 'fn k(@builtin(global_invocation_id) id: vec3u) { p[id.x * 9] = 0; }'
assert(filetype_of('d.wgsl', shader) == 'wgsl')
await('the diagnostics of WGSL', diagnostics, '^uncoalesced@1$')
assert(vim.fn.synIDattr(vim.fn.synID(1, 1, 1), 'name') == 'wgslAttribute')

local script = 'import taichi as ti\nx = ti.field(float, 4096)\n'
  .. '@ti.kernel\ndef k():\n  for i in range(64): x[i * 9] = 0'
assert(filetype_of('e.py', script) == 'python')
await('the diagnostics of Taichi', diagnostics, '^uncoalesced@5$')

-- Stands for the user's own Python server.
local function python_server(dispatchers)
  local answers = {
    initialize = { capabilities = { hoverProvider = true } },
    ['textDocument/hover'] = { contents = 'a name' },
  }
  return {
    request = function(method, _, reply)
      vim.schedule(function()
        reply(nil, answers[method])
      end)
      return true, 1
    end,
    notify = function(method)
      return method ~= 'exit' or dispatchers.on_exit(0, 0) or true
    end,
    is_closing = function()
      return false
    end,
    terminate = function() end,
  }
end

filetype_of('f.py', [[
import triton, triton.language as tl
@triton.jit
def k(x, BLOCK: tl.constexpr):
    tl.store(x + (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)) * 9, 0)]])
vim.lsp.start({ name = 'python', cmd = python_server })
await('the diagnostics of Triton', diagnostics, '^uncoalesced@4$')
await('the lenses of Triton', lenses, '· race%-free$')
vim.api.nvim_win_set_cursor(0, { 4, 8 })
vim.lsp.buf.hover()
await('the hover of Triton', hover_window, 't0 +t1 ')
await("the other server's hover", hover_window, 'a name')

vim.cmd.checkhealth('lanewise')
await('the health report', function()
  return text_of(0)
end, 'OK lanewise %d')

local function tags_in(folder)
  return table.concat(vim.fn.readfile(folder .. '/tags'), '\n')
end
vim.fn.mkdir('doc')
vim.uv.fs_copyfile(vim.env.PLUGIN .. '/doc/lanewise.txt', 'doc/lanewise.txt')
vim.cmd.helptags('doc')
assert(tags_in('doc') == tags_in(vim.env.PLUGIN .. '/doc'), 'run :helptags editors/nvim/doc')
vim.cmd.help('lanewise-settings')
await('the help', buffer_text, 'Memory access facts')
print('Neovim: all passed\n')
