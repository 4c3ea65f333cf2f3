-- Edits the current buffer with the server attached, and prints what the editor shows as JSON.

local function messages()
  return vim.tbl_map(function(each)
    return { each.lnum, each.col, each.code }
  end, vim.diagnostic.get(0))
end

local function wait_for(count)
  assert(vim.wait(120000, function()
    return #messages() == count
  end, 10), "no diagnostics came")
  return messages()
end

local function ask(method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, reply = next(vim.lsp.buf_request_sync(0, method, parameters, 120000))
  return reply.result
end

local function session()
  local client = vim.lsp.start_client({
    cmd = { vim.env.TOOL_PATH, "--lsp", "--cuda-path=none" },
    root_dir = vim.fn.getcwd(),
  })
  vim.lsp.buf_attach_client(0, client)
  local seen = { opened = wait_for(1) }
  local place = { line = 2, character = 8 }
  seen.hover = ask("textDocument/hover", { position = place }).contents.value
  local actions = ask("textDocument/codeAction", {
    range = { start = place, ["end"] = place },
    context = { diagnostics = {} },
  })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  wait_for(0)
  seen.fixed = vim.api.nvim_buf_get_lines(0, 0, -1, true)
  vim.cmd("%s/256>>>/2048>>>/")
  seen.typed = wait_for(1)
  return seen
end

local has_worked, result = pcall(session)
io.stdout:write(vim.json.encode(result))
vim.cmd(has_worked and "quitall!" or "cquit")
