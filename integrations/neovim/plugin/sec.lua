-- Sec for Neovim 0.11 or later. Put this directory's parent on 'runtimepath'.
vim.filetype.add({ extension = { sec = 'sec' } })
vim.lsp.enable('secd')

vim.api.nvim_create_autocmd('FileType', {
  pattern = 'sec',
  callback = function(event)
    vim.bo[event.buf].commentstring = '// %s'
    vim.bo[event.buf].expandtab = true
    vim.bo[event.buf].shiftwidth = 4
    vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
  end,
})

-- :SecPlan variant=small safety=unchecked. With no argument, it goes back to the defaults.
vim.api.nvim_create_user_command('SecPlan', function(command)
  local plan = vim.empty_dict()
  for _, setting in ipairs(command.fargs) do
    local name, value = setting:match('^(%w+)=(.*)$')
    if not name then
      return vim.notify('SecPlan takes NAME=VALUE, not ' .. setting, vim.log.levels.ERROR)
    end
    plan[name] = value == 'true' or tonumber(value) or value
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'secd' })) do
    client:notify('workspace/didChangeConfiguration', { settings = { sec = plan } })
  end
end, { nargs = '*', desc = 'Choose the plan that Sec files are seen under' })
