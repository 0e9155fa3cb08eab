// What is drawn among the code: inlay hints, highlights and symbols.
#include "server/lsp/lookup.h"
#include "server/report/describe.h"
#include "server/workspace/scan.h"

// VS Code cuts a hint at 43 characters.
enum { MAX_HINT_BYTES = 32, HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3, SYMBOL_FUNCTION = 12 };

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
  return lookup_buffer(call, instances.items[lookup_shown_instance(call, instances)], span_text(call->arena, name));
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
    const KernelReport *kernel = instances->items[lookup_shown_instance(call, *instances)];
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
