-- Usage: nvim -l neovim.lua FILE SERVER_COMMAND...
local function find(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(each) return each.code == code end)
end

local function wait(what, condition)
  assert(vim.wait(60000, condition, 20), "timed out waiting for " .. what)
end

vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
vim.lsp.start({ name = "memark", cmd = vim.list_slice(arg, 2), root_dir = vim.fn.getcwd() })

wait("the diagnostic", function() return find("duplicate-anchor") end)
vim.api.nvim_win_set_cursor(0, { find("duplicate-anchor").lnum + 1, 0 })
vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })
wait("the fix", function() return not find("duplicate-anchor") end)

vim.lsp.buf.code_action({ context = { only = { "source.memark.migrate" } }, apply = true })
wait("the migration", function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd.write()
