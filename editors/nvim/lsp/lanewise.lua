---@type vim.lsp.Config
return {
  cmd = { 'lanewise', '--stdio' },
  filetypes = { 'cuda', 'hip', 'opencl', 'wgsl', 'c', 'cpp', 'python', 'rust' },
  root_markers = { '.git', 'lanewise.toml' },
  init_options = { client = { askBlock = true } },
  commands = {
    ['lanewise.askBlock'] = function(command, context)
      require('lanewise').ask_block(assert(vim.lsp.get_client_by_id(context.client_id)), command.arguments)
    end,
  },
}
