local lanewise = require('lanewise')

---@type vim.lsp.Config
return {
  cmd = { require('lanewise.program').find(), '--stdio' },
  filetypes = { 'cuda', 'hip', 'opencl', 'wgsl', 'c', 'cpp', 'python', 'rust' },
  root_markers = { '.git', 'lanewise.toml' },
  init_options = { client = { askBlock = true, select = true } },
  handlers = { ['workspace/codeLens/refresh'] = lanewise.refresh_lenses },
  commands = {
    ['lanewise.askBlock'] = function(command, context)
      lanewise.ask_block(assert(vim.lsp.get_client_by_id(context.client_id)), command.arguments)
    end,
    ['lanewise.select'] = function(command)
      lanewise.select(unpack(command.arguments))
    end,
  },
}
