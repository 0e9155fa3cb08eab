// Shadow memory: for each piece of shared memory, the accesses that a later one must be ordered after.
#include "analysis/order/player.h"

#include "analysis/ir/range.h"

enum { FIRST_PRUNING = 16, BYTES_PER_STEP = 8 };

static int64_t length_of(const Site *site, LaneOperands operands) {
  return site->sync ? MBARRIER_BYTES : operands.second;
}

// The first pass finds how large each allocation is, and the second marks where accesses start and end.
static void mark_edges(Player *player, const WarpTrace *warp) {
  VEC_EACH (step, warp->steps) {
    if (kernel_at(player->kernel, step->instruction)->op != OP_ACCESS) continue;
    Shadow *shadow = &player->shadows[kernel_object(player->kernel, step->instruction)->storage];
    const Site *site = kernel_site(player->kernel, step->instruction);
    const LaneOperands *own = &warp->operands.items[step->operands], *last = own + __builtin_popcountll(step->lanes);
    for (; own < last; own++) {
      int64_t start = offset_in_block(own->offset), end = start + length_of(site, *own);
      if (shadow->cell_of)
        shadow->cell_of[start] = shadow->cell_of[end] = 1;
      else
        shadow->bytes = (uint32_t)greater(shadow->bytes, end + 1);
    }
  }
}

static void number_cells(Player *player, Shadow *shadow) {
  VEC(uint32_t) starts = {0};
  for (uint32_t byte = 0; byte < shadow->bytes; byte++) {
    if (shadow->cell_of[byte]) VEC_PUSH(player->arena, starts, byte);
    shadow->cell_of[byte] = starts.count - 1;
  }
  shadow->starts = starts.items;
  shadow->cell_count = starts.count;
  shadow->cells = ARENA_ARRAY(player->arena, Cell, (size_t)starts.count * player->trace->blocks);
  *player->steps -= shadow->bytes / BYTES_PER_STEP;
}

void shadow_create(Player *player) {
  uint32_t warps = player->thread_count / player->lanes, storages = player->kernel->objects.count;
  Shadow *shadows = player->shadows = ARENA_ARRAY(player->arena, Shadow, storages);
  player->stamps = ARENA_ARRAY(player->arena, uint32_t, player->agent_count);
  for (uint32_t warp = 0; warp < warps; warp++) mark_edges(player, &player->trace->warps[warp]);
  for (uint32_t i = 0; i < storages; i++) shadows[i].cell_of = ARENA_ARRAY(player->arena, uint32_t, shadows[i].bytes);
  for (uint32_t warp = 0; warp < warps; warp++) mark_edges(player, &player->trace->warps[warp]);
  for (uint32_t i = 0; i < storages; i++) number_cells(player, &shadows[i]);
}

static const Site *site_of(const Player *player, const Record *record) {
  return kernel_site(player->kernel, warp_of(player, record->thread)->steps.items[record->step].instruction);
}

static void report(Player *player, HazardKind kind, const Action *action, const Record *earlier, int64_t offset) {
  // Two warps that have waited for just the same things stand side by side, whatever those waits did.
  if (player->is_past_unread && action_at(player, earlier->thread, earlier->step).step->waits != action->step->waits)
    return;
  ValueId drain = player->threads[earlier->thread].queues[site_of(player, earlier)->queue].last_drain;
  Hazard hazard = {kind, actor_at(player, action->thread, action->index),
                   actor_at(player, earlier->thread, earlier->step), offset,
                   .wait = drain ? drain : player->threads[action->thread].last_wait};
  player->settings->observe(player->settings->context, &hazard);
}

static bool is_atomic_with(const Player *player, const Site *site, uint32_t one, uint32_t other) {
  Scope needed = one / player->lanes == other / player->lanes                   ? SCOPE_WARP
                 : one / player->block_threads == other / player->block_threads ? SCOPE_BLOCK
                                                                                : SCOPE_GRID;
  return site->kind == ACCESS_ATOMIC && site->scope >= needed;
}

static void check_order(Player *player, const Action *action, RecordList records, int64_t offset) {
  bool needs_fence =
      action->site->kind == ACCESS_LOAD && queue_is_async_proxy(action->site->queue) && !action->site->sync;
  *player->steps -= records.count;
  VEC_EACH (earlier, records) {
    if (!thread_knows(player, action->thread, earlier->agent, earlier->time)) {
      if (!is_atomic_with(player, action->site, action->thread, earlier->thread) ||
          !is_atomic_with(player, site_of(player, earlier), action->thread, earlier->thread))
        report(player, earlier->agent == earlier->thread ? HAZARD_UNORDERED : HAZARD_PENDING, action, earlier, offset);
    } else if (needs_fence && !queue_is_async_proxy(site_of(player, earlier)->queue) &&
               !thread_knows_fenced(player, action->thread, earlier->agent, earlier->time)) {
      report(player, HAZARD_PROXY, action, earlier, offset);
    }
  }
}

// What follows an agent's latest access also follows its earlier ones, so a full list keeps only the latest of each.
static void remember(Player *player, RecordList *records, Record record) {
  if (records->count && VEC_LAST(*records).agent == record.agent) records->count--;
  if (records->count >= FIRST_PRUNING && records->count == records->capacity) {
    uint32_t dropped = records->count;
    player->stamp++;
    for (uint32_t i = records->count; i-- > 0;) {
      Record each = records->items[i];
      if (player->stamps[each.agent] != player->stamp) records->items[--dropped] = each;
      player->stamps[each.agent] = player->stamp;
    }
    records->count -= dropped;
    memmove(records->items, records->items + dropped, records->count * sizeof record);
    // Pruning that frees little would come round again at once, so the list grows instead.
    if (dropped < records->count)
      records->items = vec_grow(player->arena, records->items, records->count, &records->capacity, sizeof record);
  }
  VEC_PUSH(player->arena, *records, record);
}

static void report_lifetime(Player *player, const RemoteAccess *access) {
  Hazard hazard = {HAZARD_LIFETIME, actor_at(player, access->record.thread, access->record.step),
                   (Actor){.block = access->block}, .offset = access->offset};
  player->settings->observe(player->settings->context, &hazard);
}

static void note_remote(Player *player, RemoteAccess access) {
  Thread *self = &player->threads[access.record.thread];
  for (uint32_t i = 0; i < player->block_threads && !(self->met_blocks >> access.block & 1); i++)
    self->met_blocks |= (uint32_t)(self->known[access.block * player->block_threads + i] > 0) << access.block;
  if (!(self->met_blocks >> access.block & 1) && !player->is_past_unread) report_lifetime(player, &access);
  VEC_PUSH(player->arena, player->remote_accesses, access);
}

static uint64_t product_key(const Player *player, uint32_t thread, ValueId product) {
  return (uint64_t)(thread / player->lanes) << 32 | product;
}

void check_product(Player *player, const Action *store, ValueId product) {
  const Record *latest = map_get(&player->products, product_key(player, store->thread, product));
  if (latest && !thread_knows(player, store->thread, latest->agent, latest->time))
    report(player, HAZARD_PRODUCT, store, latest, 0);
}

void shadow_access(Player *player, const Action *action, uint32_t agent, uint32_t time) {
  const Site *site = action->site;
  const Shadow *shadow = &player->shadows[kernel_object(player->kernel, action->step->instruction)->storage];
  uint32_t block = block_of(player, action->thread, action->operands.offset);
  int64_t start = offset_in_block(action->operands.offset);
  Record record = {agent, time, action->thread, action->index};
  if (site->queue == QUEUE_MATRIX)
    map_put(player->arena, &player->products, product_key(player, action->thread, action->step->instruction),
            arena_copy(player->arena, &record, 1, sizeof record));
  // The uses of an mbarrier conflict only with what overwrites it, as reads do.
  bool reads = site->kind == ACCESS_LOAD || (site->sync && site->sync != SYNC_INIT);
  // A signal lands with the copy that it follows, whose own access stands for both.
  if (block != action->thread / player->block_threads && site->sync != SYNC_SIGNAL)
    note_remote(player, (RemoteAccess){record, block, start});
  for (uint32_t index = shadow->cell_of[start], end = shadow->cell_of[start + length_of(site, action->operands)];
       index < end; index++, --*player->steps) {
    Cell *cell = &shadow->cells[(size_t)block * shadow->cell_count + index];
    check_order(player, action, cell->writes, shadow->starts[index]);
    if (!reads) check_order(player, action, cell->reads, shadow->starts[index]);
    if (site->kind == ACCESS_STORE) cell->reads.count = cell->writes.count = 0;
    remember(player, reads ? &cell->reads : &cell->writes, record);
  }
}

void check_lifetimes(Player *player) {
  for (uint32_t block = 0; player->remote_accesses.count && block < player->trace->blocks; block++) {
    Barrier end = {.gathered = clock_copy(player, NULL)};
    for (uint32_t i = block * player->block_threads; i < (block + 1) * player->block_threads; i++)
      thread_release(player, i, player->threads[i].position, &end);
    VEC_EACH (access, player->remote_accesses) {
      if (access->block == block && end.gathered[access->record.agent] < access->record.time)
        report_lifetime(player, access);
    }
  }
}
