local M = {}

-- Where pip, pipx and uv put programs. A project's own .venv is not among them unless it is active, since opening a
-- file must not run what came with it.
local function pip_folders()
  local home, env = vim.uv.os_homedir() or '', vim.env
  local installation = debug.getinfo(1, 'S').source:match('^@(.*)[/\\]share[/\\]lanewise[/\\]nvim[/\\]lua[/\\]')
  local folders = {}
  for _, prefix in ipairs({ installation or '', env.VIRTUAL_ENV or '', env.CONDA_PREFIX or '', home .. '/.local' }) do
    if prefix ~= '' then
      vim.list_extend(folders, { prefix .. '/bin', prefix .. '/Scripts' })
    end
  end
  vim.list_extend(folders, vim.fn.glob('~/Library/Python/*/bin', true, true))
  return vim.list_extend(folders, env.APPDATA and vim.fn.glob('$APPDATA/Python/*/Scripts', true, true) or {})
end

--- The lanewise on the PATH, or else one that pip installed.
function M.find()
  if vim.fn.executable('lanewise') == 0 then
    for _, folder in ipairs(pip_folders()) do
      if vim.fn.executable(folder .. '/lanewise') == 1 then
        return vim.fn.exepath(folder .. '/lanewise')
      end
    end
  end
  return 'lanewise'
end

return M
