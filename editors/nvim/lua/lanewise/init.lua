local M = {}

--- Asks for a block shape, and has the server analyse a kernel under it. An empty answer goes back to the source's.
---@param client vim.lsp.Client
---@param kernel string[] the document's URI and the kernel's name
function M.ask_block(client, kernel)
  vim.ui.input({ prompt = ('Block for %s, such as 32,8: '):format(kernel[2]) }, function(shape)
    if shape then
      local arguments = { kernel[1], kernel[2], shape }
      client:exec_cmd({ title = 'Try a block shape', command = 'lanewise.setBlock', arguments = arguments })
    end
  end)
end

return M
