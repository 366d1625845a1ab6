-- One whole session in Neovim, with the configuration that users get. It runs in a directory with a main.sec.
local function wait(what, condition)
  assert(vim.wait(60000, condition, 10), 'timed out waiting for ' .. what)
end

local function put_cursor_on(word)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(word) > 0, word)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end

local function hints()
  return table.concat(vim.tbl_map(function(each)
    return each.inlay_hint.label
  end, vim.lsp.inlay_hint.get({ bufnr = 0 })))
end

vim.cmd('filetype plugin on')
vim.cmd.runtime('plugin/sec.lua')
vim.cmd.edit('main.sec')
vim.api.nvim_buf_set_lines(0, 0, -1, false, {
  'module main',
  'fn Twice(count: uint) uint { return count * 2 }',
  'let Words := /*😀*/ Twise(uint.SizeOf)',
  'fn main()   int {',
  'return 0 }',
})
wait('a diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
local client = vim.lsp.get_clients({ name = 'secd' })[1]
assert(vim.diagnostic.get(0)[1].col == text():match('\n(let.*)'):find('Twise') - 1)

put_cursor_on('Twise')
vim.lsp.buf.code_action({ apply = true })
wait('the quick fix', function() return #vim.diagnostic.get(0) == 0 and not text():find('Twise') end)
wait('a hint', function() return hints() == ' = 16' end)

vim.cmd('SecPlan target=linux-armv7')
put_cursor_on('Words')
local hover = client:request_sync('textDocument/hover', vim.lsp.util.make_position_params(0, client.offset_encoding), 60000)
assert(hover.result.contents.value:find('Value: `8`', 1, true), vim.inspect(hover))

put_cursor_on([[Twice(uint]])
vim.lsp.buf.definition()
wait('the jump', function() return vim.api.nvim_win_get_cursor(0)[1] == 2 end)
vim.lsp.buf.rename('Double')
wait('the rename', function() return text():find('Double(uint.SizeOf)', 1, true) ~= nil end)
vim.lsp.buf.format({ timeout_ms = 60000 })
assert(text():find('fn main() int {\n    return 0 }', 1, true), text())

vim.cmd.write()
assert(vim.system({ 'secc', 'eval', 'main.sec', 'Double(21)' }):wait().stdout == '42\n')
client:stop()
wait('the end of the session', function() return vim.lsp.get_client_by_id(client.id) == nil end)
