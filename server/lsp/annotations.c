// What is drawn among the code: inlay hints, highlights, symbols, and code lenses with their commands.
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/document.h"
#include "server/lsp/lookup.h"
#include "server/lsp/pass.h"
#include "server/report/describe.h"
#include "server/workspace/scan.h"

// VS Code cuts a hint at 43 characters.
enum { MAX_HINT_BYTES = 32, HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3, SYMBOL_FUNCTION = 12 };

const char command_next_instance[] = "lanewise.nextInstance", command_set_block[] = "lanewise.setBlock";
// The editor's own: it asks for a shape, then sends command_set_block.
static const char command_ask_block[] = "lanewise.askBlock";

void annotations_refresh(Session *session) {
  if (session->client.refreshes_hints) rpc_request(session, "workspace/inlayHint/refresh", NULL);
  if (session->client.refreshes_lenses) rpc_request(session, "workspace/codeLens/refresh", NULL);
}

// NULL if there is nothing to say.
static const char *hint_label(Arena *arena, const AccessReport *access, HintLevel level) {
  bool wasteful = access_is_wasteful(access);
  if (access->space == SPACE_SHARED && wasteful)
    return arena_printf(arena, "%s-way", describe_number(arena, access_waste(access)));
  if (access->gather) return access->kind == ACCESS_LOAD ? "gather" : "scatter";
  bool symbolic = access->stride.kind == STRIDE_SYMBOLIC;
  if (!wasteful && level != HINTS_ALL && (access->cost.known || !symbolic)) return NULL;
  const char *stride = describe_stride(arena, access);
  bool telling = access->stride.kind == STRIDE_CONSTANT || (symbolic && strlen(stride) <= MAX_HINT_BYTES);
  if (telling || !access->cost.known) return telling ? stride : "stride varies";
  return arena_printf(arena, "%s× ideal", describe_number(arena, access_waste(access)));
}

cJSON *on_inlay_hints(Call *call) {
  Span range;
  if (!call_range(call, &range)) return NULL;
  HintLevel level = call->session->preferences.hints;
  SiteList sites = level == HINTS_OFF ? (SiteList){0} : lookup_sites(call, range.begin, range.end);
  cJSON *hints = cJSON_CreateArray();
  VEC_EACH (site, sites) {
    const AccessReport *access = site->access;
    if ((site > sites.items && sites_share_place(site, site - 1)) || access->span.end > range.end) continue;
    const char *label = hint_label(call->arena, access, level);
    if (!label) continue;
    cJSON *hint = json_push_object(hints);
    json_set(hint, "position", position_json(call->session->client.encoding, access->span.file, access->span.end));
    json_set_string(hint, "label", label);
    json_set_string(hint, "tooltip", describe_cost(call->arena, access, site->kernel->target));
    cJSON_AddTrueToObject(hint, "paddingLeft");
  }
  return hints;
}

// Only on the name that starts an access or declares its buffer, so that other names are left to the C++ server.
static SiteList buffer_at_cursor(const Call *call) {
  Span name = lookup_identifier(call);
  SiteList here = lookup_sites_here(call);
  if (here.count && here.items->access->base && span_compare(here.items->access->span, name) == 0)
    return lookup_buffer(call, here.items->kernel, here.items->access->base);
  CheckedKernel instances = lookup_enclosing_kernel(call);
  if (!name.file || !instances.count) return (SiteList){0};
  return lookup_buffer(call, instances.items[lookup_shown_instance(call->document, instances)],
                       span_text(call->arena, name));
}

cJSON *on_highlight(Call *call) {
  SiteList sites = buffer_at_cursor(call);
  cJSON *highlights = sites.count ? cJSON_CreateArray() : NULL;
  bool writes = false;
  VEC_EACH (site, sites) {
    writes |= site->access->kind != ACCESS_LOAD;
    if (site < &VEC_LAST(sites) && sites_share_place(site, site + 1)) continue;
    if (span_is_in(site->access->span, call->document->path)) {
      cJSON *highlight = json_push_object(highlights);
      json_set(highlight, "range", range_json(call->session->client.encoding, site->access->span));
      json_set_integer(highlight, "kind", writes ? HIGHLIGHT_WRITE : HIGHLIGHT_READ);
    }
    writes = false;
  }
  return highlights;
}

cJSON *on_symbols(Call *call) {
  const Capabilities *client = &call->session->client;
  KernelList kernels = lookup_kernels(call);
  cJSON *symbols = cJSON_CreateArray();
  VEC_EACH (instances, kernels) {
    const KernelReport *kernel = instances->items[lookup_shown_instance(call->document, *instances)];
    cJSON *symbol = json_push_object(symbols),
          *holder = client->nested_symbols ? symbol : json_set_object(symbol, "location");
    json_set_string(symbol, "name", kernel->name);
    json_set_integer(symbol, "kind", SYMBOL_FUNCTION);
    json_set(
        holder, "range",
        range_json(client->encoding, (Span){kernel->span.file, kernel->span.begin, scan_function_end(kernel->span)}));
    if (client->nested_symbols) {
      json_set(symbol, "selectionRange", range_json(client->encoding, kernel->span));
      json_set_string(symbol, "detail",
                      arena_printf(call->arena, "block %s", describe_shape(call->arena, kernel->block)));
    } else {
      json_set_string(holder, "uri", call->document->uri);
    }
  }
  return symbols;
}

static void add_lens(const Call *call, cJSON *lenses, const KernelReport *kernel, const char *title, const char *name) {
  cJSON *lens = json_push_object(lenses), *command = json_set_object(lens, "command");
  json_set(lens, "range", range_json(call->session->client.encoding, kernel->span));
  json_set_string(command, "title", title);
  json_set_string(command, "command", name);
  cJSON *arguments = json_set_array(command, "arguments");
  cJSON_AddItemToArray(arguments, json_string(call->document->uri));
  cJSON_AddItemToArray(arguments, json_string(kernel->name));
}

static void add_kernel_lenses(const Call *call, cJSON *lenses, CheckedKernel instances) {
  Arena *arena = call->arena;
  const Document *document = call->document;
  uint32_t shown = lookup_shown_instance(document, instances);
  const KernelReport *kernel = instances.items[shown];
  const char *title = arena_printf(arena, "%s · %s", describe_launch(arena, kernel, path_parent(arena, document->path)),
                                   lookup_verdict(call, kernel));
  add_lens(call, lenses, kernel, title, call->session->client.asks_for_shape ? command_ask_block : "");
  if (instances.count > 1)
    add_lens(call, lenses, kernel, arena_printf(arena, "%s, %u of %u", kernel->instance, shown + 1, instances.count),
             command_next_instance);
}

cJSON *on_code_lens(Call *call) {
  KernelList kernels = call->session->preferences.hide_lenses ? (KernelList){0} : lookup_kernels(call);
  cJSON *lenses = cJSON_CreateArray();
  VEC_EACH (instances, kernels) add_kernel_lenses(call, lenses, *instances);
  return lenses;
}

static Choice *make_choice(Document *document, const char *kernel) {
  if (!lookup_choice(document, kernel))
    VEC_PUSH(document->arena, document->choices, (Choice){.kernel = arena_strdup(document->arena, kernel)});
  return lookup_choice(document, kernel);
}

static void next_instance(Call *call, const char *name) {
  KernelList kernels = call->document->findings.results ? lookup_kernels(call) : (KernelList){0};
  VEC_EACH (instances, kernels) {
    if (!string_equal(instances->items[0]->name, name)) continue;
    uint32_t next = (lookup_shown_instance(call->document, *instances) + 1) % instances->count;
    make_choice(call->document, name)->instance = next + 1;
    annotations_refresh(call->session);
    return;
  }
}

static void set_block(Call *call, const char *name, const char *shape) {
  uint32_t block[3] = {0};
  call->error = shape && *shape ? shape_parse(shape, true, block) : NULL;
  if (call->error) return;
  memcpy(make_choice(call->document, name)->block, block, sizeof block);
  pass_redo(call->document);
}

cJSON *on_command(Call *call) {
  const char *command = json_string_at(call->parameters, "command");
  StringList arguments = json_strings_at(call->arena, call->parameters, "arguments");
  call->document = arguments.count >= 2 ? document_find(call->session, arguments.items[0]) : NULL;
  if (!command || !call->document)
    call->error = "a command takes the URI of an open document and the name of a kernel";
  else if (string_equal(command, command_next_instance))
    next_instance(call, arguments.items[1]);
  else if (string_equal(command, command_set_block))
    set_block(call, arguments.items[1], arguments.count > 2 ? arguments.items[2] : NULL);
  else
    call->error = "unknown command";
  return NULL;
}
