return {
  cmd = { 'secc', 'lsp' },
  filetypes = { 'sec' },
  root_markers = { '.sec', 'main.sec', '.git' },
}
