local M = {}

local function check_program(program)
  if vim.fn.executable(program) == 0 then
    vim.health.error(('`%s` was not found'):format(program), {
      'Install lanewise with pip, or name it:',
      "vim.lsp.config('lanewise', { cmd = { '/path/to/lanewise' } })",
    })
    return
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('`%s --version` failed: %s'):format(program, result.stderr))
  end
end

function M.check()
  vim.health.start('lanewise')
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('Neovim 0.11 or later is needed')
    return
  end
  local command = vim.lsp.config.lanewise.cmd
  if type(command) == 'table' then
    check_program(command[1])
  end
  vim.health.info(('%d server(s) running'):format(#vim.lsp.get_clients({ name = 'lanewise' })))
  if not vim.lsp.inlay_hint.is_enabled() then
    vim.health.info('Inlay hints are off; `vim.lsp.inlay_hint.enable()` shows strides beside the code')
  end
end

return M
