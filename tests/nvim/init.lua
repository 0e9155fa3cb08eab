-- All that a plugin manager does.
vim.opt.runtimepath:prepend(vim.env.PLUGIN)
vim.lsp.inlay_hint.enable()
vim.lsp.codelens.enable()
