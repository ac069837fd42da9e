-- What a user does in Neovim. It quits with success only if it gets to the end.
local patience = 120000

local function waitFor(what, condition)
  assert(vim.wait(patience, condition, 10), what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method, params)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, params, patience))
  assert(not answer.error, vim.inspect(answer))
  return answer.result
end

local function at(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
  return vim.lsp.util.make_position_params(0, "utf-16")
end

vim.cmd("edit shaders/shading/Lambert.sdsl")
waitFor("the server attaches", function()
  local _, client = next(vim.lsp.buf_get_clients(0))
  return client and client.initialized
end)

-- Neovim sends what is typed as incremental changes.
vim.cmd("normal! Goshader Mine : Lambert { float3 F() { /* é🎨 */ return streams.Albeod; } };")
waitFor("a misspelling is an error", function() return #errors() == 1 end)
local line = vim.api.nvim_get_current_line()
assert(line:sub(errors()[1].col + 1, errors()[1].end_col) == "Albeod", vim.inspect(errors()))

local labels = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", at("Albeod")).items)
assert(vim.tbl_contains(labels, "Albedo"), vim.inspect(labels))

local fix = ask("textDocument/codeAction", vim.lsp.util.make_range_params(0, "utf-16"))[1]
vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
waitFor("the quick fix mends it", function() return #errors() == 0 end)
assert(ask("textDocument/hover", at("Albedo; } };")).contents.value:find("stream float3 Albedo"))
assert(ask("textDocument/definition", at("Albedo; } };"))[1].uri:find("/Surface.sdsl$"))

vim.cmd("SpvmixMaterial pbr.json")
local lenses = ask("textDocument/codeLens", { textDocument = vim.lsp.util.make_text_document_params() })
assert(lenses[1].command.title == "part of pbr.json", vim.inspect(lenses))

local renaming = at("Lambert {")
renaming.newName = "Matte"
vim.lsp.util.apply_workspace_edit(ask("textDocument/rename", renaming), "utf-16")
vim.cmd("wall")
assert(table.concat(vim.fn.readfile("pbr.json")):find('"Matte"'))
vim.cmd("qall!")
