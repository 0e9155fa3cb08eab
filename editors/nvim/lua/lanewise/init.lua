local M = {}

--- Asks for a block shape, which the server writes above the kernel. An empty answer removes that comment.
---@param client vim.lsp.Client
---@param arguments string[] the document's URI, the kernel, and its present shape
---@param complaint? string about the last answer
function M.ask_block(client, arguments, complaint)
  local uri, kernel, shape = unpack(arguments)
  local prompt = ('%sBlock for %s: '):format(complaint and complaint .. '. ' or '', kernel:match('[^#]*'))
  vim.ui.input({ prompt = prompt, default = shape }, function(answer)
    if not answer then
      return
    end
    local command = { title = 'Set the block', command = 'lanewise.setBlock', arguments = { uri, kernel, answer } }
    client:exec_cmd(command, { bufnr = vim.uri_to_bufnr(uri) }, function(failure)
      if failure then
        M.ask_block(client, { uri, kernel, answer }, failure.message)
      end
    end)
  end)
end

--- Selects a text on a line, counted from 0, so that typing replaces it.
function M.select(uri, line, text)
  local found = (vim.api.nvim_buf_get_lines(0, line, line + 1, false)[1] or ''):find(text, 1, true)
  if found and vim.uri_to_bufnr(uri) == vim.api.nvim_get_current_buf() then
    vim.api.nvim_win_set_cursor(0, { line + 1, found - 1 })
    vim.api.nvim_feedkeys(vim.keycode('<C-\\><C-N>v$h<C-G>'), 'n', false)
  end
end

--- Neovim 0.12 keeps the timer that an edit started after it has fired, and then ignores every request to refresh.
function M.refresh_lenses(...)
  pcall(function()
    for _, provider in pairs(require('vim.lsp._capability').all.codelens.active) do
      if provider.timer and provider.timer:is_closing() then
        provider.timer = nil
      end
    end
  end)
  local refresh = vim.lsp.handlers['workspace/codeLens/refresh']
  return refresh and refresh(...) or vim.NIL
end

return M
