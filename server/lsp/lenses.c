// The lenses above a kernel, and their commands.
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/document.h"
#include "server/lsp/edits.h"
#include "server/lsp/lookup.h"
#include "server/report/describe.h"

const char command_next_instance[] = "lanewise.nextInstance", command_set_block[] = "lanewise.setBlock",
           command_name_instance[] = "lanewise.nameInstance";
// The editor's own: it asks for a shape, then sends command_set_block.
static const char command_ask_block[] = "lanewise.askBlock";

// Returns the command's arguments.
static cJSON *add_lens(const Call *call, cJSON *lenses, CheckedKernel kernel, const char *title, const char *name) {
  cJSON *lens = json_push_object(lenses), *command = json_set_object(lens, "command");
  json_set(lens, "range", range_json(call->session->client.encoding, kernel.span));
  json_set_string(command, "title", title);
  json_set_string(command, "command", name);
  const char *arguments[] = {call->document->uri, lookup_kernel_key(call, kernel)};
  return json_set(command, "arguments", json_strings((StringList){arguments, 2, 2}));
}

static void add_kernel_lenses(const Call *call, cJSON *lenses, CheckedKernel instances) {
  Arena *arena = call->arena;
  uint32_t shown = lookup_shown_instance(call, instances);
  const KernelReport *kernel = instances.items[shown];
  const char *launch = describe_launch(arena, kernel, path_parent(arena, call->document->path)),
             *title = arena_printf(arena, "%s · %s", launch, lookup_verdict(call, kernel));
  cJSON *arguments =
      add_lens(call, lenses, instances, title, call->session->client.asks_for_shape ? command_ask_block : "");
  cJSON_AddItemToArray(arguments, json_string(describe_shape(arena, kernel->block)));
  if (kernel->is_guessed && !instance_check(kernel->instance))
    add_lens(call, lenses, instances, arena_printf(arena, "%s is a guess: name an instance", kernel->instance),
             command_name_instance);
  if (instances.count > 1)
    add_lens(call, lenses, instances, arena_printf(arena, "%s, %u of %u", kernel->instance, shown + 1, instances.count),
             command_next_instance);
}

cJSON *on_code_lens(Call *call) {
  KernelList kernels = call->session->preferences.hide_lenses ? (KernelList){0} : lookup_kernels(call);
  cJSON *lenses = cJSON_CreateArray();
  VEC_EACH (instances, kernels) add_kernel_lenses(call, lenses, *instances);
  return lenses;
}

static void next_instance(Call *call, CheckedKernel kernel) {
  Document *document = call->document;
  uint32_t next = (lookup_shown_instance(call, kernel) + 1) % kernel.count;
  if (!lookup_choice(call, kernel))
    VEC_PUSH(document->arena, document->choices,
             (Choice){arena_strdup(document->arena, lookup_kernel_key(call, kernel)), 0});
  lookup_choice(call, kernel)->instance = next;
  annotations_refresh(call->session);
}

// The last `block` comment of the kernel is rewritten, since it wins, and the others go. Without `command`, all go.
static EditList block_edits(Arena *arena, Span name, const char *command) {
  DirectiveList directives = directives_for_kernel(arena, snapshot_of(name.file)->directives, name);
  EditList edits = {0};
  Span last = {0};
  VEC_EACH (directive, directives) {
    if (directive->kind != DIRECTIVE_BLOCK) continue;
    last = directive->span;
    VEC_PUSH(arena, edits, comment_removal(last));
  }
  if (command && last.file) VEC_LAST(edits) = comment_rewrite(arena, last, command);
  return command && !last.file ? comment_above_kernel(arena, name, command) : edits;
}

static void apply_comment(Call *call, const char *label, EditList edits) {
  if (!edits.count)
    call->error = "there is no place for a comment above this kernel";
  else if (!call->session->client.applies_edits)
    call->error = "this editor takes no edits from a server";
  if (call->error) return;
  cJSON *parameters = cJSON_CreateObject();
  json_set_string(parameters, "label", label);
  json_set(parameters, "edit", workspace_edit_json(call, edits));
  rpc_request(call->session, "workspace/applyEdit", parameters);
}

// The guess is written down, for the author to correct.
static void name_instance(Call *call, CheckedKernel kernel) {
  const char *instance = kernel.items[lookup_shown_instance(call, kernel)]->instance;
  call->error = instance_check(instance);
  if (!call->error)
    apply_comment(
        call, "Name an instance",
        comment_above_kernel(call->arena, kernel.span, arena_printf(call->arena, "instantiate %s", instance)));
}

static void set_block(Call *call, CheckedKernel kernel, const char *shape) {
  Arena *arena = call->arena;
  uint32_t block[3] = {0};
  call->error = shape[strspn(shape, " ")] ? shape_parse(shape, true, block) : NULL;
  if (call->error) return;
  const char *format = block[2] > 1   ? "block %u,%u,%u"
                       : block[1] > 1 ? "block %u,%u"
                                      : "block %u",
             *command = block[0] ? arena_printf(arena, format, block[0], block[1], block[2]) : NULL;
  EditList edits = block_edits(arena, kernel.span, command);
  if (command || edits.count) apply_comment(call, "Set the block shape", edits);
}

static CheckedKernel find_kernel(const Call *call, const char *key) {
  KernelList kernels = lookup_kernels(call);
  VEC_EACH (kernel, kernels) {
    if (string_equal(lookup_kernel_key(call, *kernel), key)) return *kernel;
  }
  return (CheckedKernel){0};
}

cJSON *on_command(Call *call) {
  const char *command = json_string_at(call->parameters, "command");
  StringList arguments = json_strings_at(call->arena, call->parameters, "arguments");
  call->document = arguments.count >= 2 ? document_find(call->session, arguments.items[0]) : NULL;
  call->waits = command && call->document && !document_has_facts(call->document);
  if (call->waits) return NULL;
  CheckedKernel kernel = command && call->document ? find_kernel(call, arguments.items[1]) : (CheckedKernel){0};
  if (!kernel.count)
    call->error = "a command takes the URI of an open document and the name of a kernel in it";
  else if (string_equal(command, command_next_instance))
    next_instance(call, kernel);
  else if (string_equal(command, command_name_instance))
    name_instance(call, kernel);
  else if (string_equal(command, command_set_block))
    set_block(call, kernel, arguments.count > 2 ? arguments.items[2] : "");
  else
    call->error = "unknown command";
  return NULL;
}
