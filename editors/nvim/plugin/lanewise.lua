if vim.g.loaded_lanewise then
  return
end
vim.g.loaded_lanewise = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('lanewise needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.lsp.enable('lanewise')
