#include "analysis/order/trace.h"

enum { MAX_SHARED_BYTES = 1 << 19, STEPS_PER_EVENT = 3, UNKNOWN_BYTES = -1 };

typedef struct {
  Trace *trace;
  WarpTrace *warps; // of the block that runs
  bool *stopped;    // by warp
  int64_t *steps;
} Recorder;

void cluster_block_ids(const Kernel *kernel, uint32_t rank, uint32_t ids[3]) {
  for (int axis = 0; axis < 3; axis++) {
    ids[axis] = rank % kernel->cluster[axis];
    rank /= kernel->cluster[axis];
  }
}

static void cut(Trace *trace, WarpTrace *warp, ValueId instruction, const char *reason) {
  warp->is_cut = true;
  gap_note(&trace->gap, instruction, reason);
}

static bool may_wait_for_warps(const Kernel *kernel, ValueId id) {
  const Site *site = kernel_site(kernel, id);
  return kernel_at(kernel, id)->op == OP_OPAQUE || site->sync == SYNC_NAMED_WAIT || site->sync == SYNC_CLUSTER_WAIT ||
         site->sync >= SYNC_WAIT || (kernel_at(kernel, id)->op == OP_BARRIER && site->scope > SCOPE_WARP);
}

static uint64_t waits_so_far(const Kernel *kernel, const WarpTrace *warp) {
  if (!warp->steps.count) return 0;
  const Step *last = &VEC_LAST(warp->steps);
  if (!may_wait_for_warps(kernel, last->instruction)) return last->waits;
  uint64_t hash = hash_mix(hash_mix(last->waits, last->instruction), map_key(last->trip));
  return hash_bytes(hash, &warp->operands.items[last->operands], sizeof(LaneOperands));
}

static void append(Recorder *recorder, WarpTrace *warp, const Event *event, LaneOperands operands) {
  Arena *arena = recorder->trace->arena;
  if (!warp->steps.count || VEC_LAST(warp->steps).instruction != event->instruction ||
      VEC_LAST(warp->steps).trip != event->trip) {
    uint64_t waits = waits_so_far(recorder->trace->kernel, warp);
    VEC_PUSH(arena, warp->steps, (Step){event->instruction, warp->operands.count, 0, event->trip, waits});
  }
  VEC_LAST(warp->steps).lanes |= (uint64_t)1 << event->thread % recorder->trace->kernel->target->lanes;
  VEC_PUSH(arena, warp->operands, operands);
  *recorder->steps -= STEPS_PER_EVENT;
}

static bool lies_in_cluster(const Trace *trace, int64_t offset, int64_t length) {
  return offset >= 0 && offset >> PEER_SHIFT <= trace->blocks && length >= 0 &&
         offset_in_block(offset) + length <= MAX_SHARED_BYTES;
}

static void record_access(Recorder *recorder, WarpTrace *warp, const Event *event) {
  Trace *trace = recorder->trace;
  const Kernel *kernel = trace->kernel;
  Gap *gap = &trace->storage_gaps[kernel_object(kernel, event->instruction)->storage];
  bool has_length = kernel_site(kernel, event->instruction)->has_length;
  int64_t length = has_length && !event->operands[1].taint ? event->operands[1].value
                                                           : kernel_site(kernel, event->instruction)->size;
  if (has_length && event->operands[1].taint)
    gap_note(gap, event->instruction, "the size of this transfer is not known");
  if (kernel_object(kernel, event->instruction)->space != SPACE_SHARED) {
    // Only its value matters, so one lane is enough.
    if ((!event->control_taint || trace->purpose == FOR_PROOF) &&
        (!warp->steps.count || VEC_LAST(warp->steps).instruction != event->instruction))
      append(recorder, warp, event, (LaneOperands){0});
  } else if (event->address_taint || !lies_in_cluster(trace, event->offset, length)) {
    gap_note(gap, event->instruction, "this address depends on arguments or data");
  } else if (length && (!event->control_taint || trace->purpose == FOR_PROOF)) {
    append(recorder, warp, event, (LaneOperands){(int32_t)event->offset, 0, (int32_t)length});
  }
}

static void record_sync(Recorder *recorder, WarpTrace *warp, const Event *event) {
  Trace *trace = recorder->trace;
  const Site *site = kernel_site(trace->kernel, event->instruction);
  LaneOperands operands = {(int32_t)event->offset, (int32_t)event->operands[0].value,
                           (int32_t)event->operands[1].value};
  bool lacks_bytes = site->sync == SYNC_SIGNAL && event->operands[1].taint;
  bool is_sure = !event->control_taint && !event->address_taint && !event->operands[0].taint &&
                 (!event->operands[1].taint || lacks_bytes) && lies_in_cluster(trace, event->offset, 0);
  // These only add order and make nobody wait for long, so a proof can do without them.
  bool is_optional = site->sync ? site->sync <= SYNC_PROXY_FENCE : site->scope == SCOPE_WARP;
  if (lacks_bytes) {
    operands.second = UNKNOWN_BYTES;
    gap_note(&trace->gap, event->instruction, "the size of this transfer is not known");
  }
  if (site->sync == SYNC_UNKNOWN)
    cut(trace, warp, event->instruction, "what this instruction orders is not modelled");
  else if (is_sure)
    append(recorder, warp, event, operands);
  else if (!is_optional || trace->purpose == FOR_WITNESS)
    cut(trace, warp, event->instruction, "whether and how threads synchronise here depends on arguments or data");
}

static void record(void *context, const Event *event) {
  Recorder *recorder = context;
  Trace *trace = recorder->trace;
  WarpTrace *warp = &recorder->warps[event->thread / trace->kernel->target->lanes];
  Op op = kernel_at(trace->kernel, event->instruction)->op;
  if (warp->is_cut) return;
  if (op == OP_LOOP) {
    warp->is_cut = event->kind == EVENT_STOPPED;
    gap_note(&trace->gap, 0, "a loop over shared memory has a length that is not followed");
  } else if (op == OP_OPAQUE) {
    gap_note(&trace->gap, event->instruction, "this is not understood");
    warp->is_cut = trace->purpose == FOR_PROOF || event->control_taint;
    if (!warp->is_cut) append(recorder, warp, event, (LaneOperands){0});
  } else if (op == OP_EXIT) {
    trace->is_excluded |= !event->control_taint;
  } else if (op == OP_ACCESS && !kernel_site(trace->kernel, event->instruction)->sync) {
    record_access(recorder, warp, event);
  } else {
    record_sync(recorder, warp, event);
  }
  recorder->stopped[warp - recorder->warps] |= warp->is_cut;
  if (trace->gap.reason && trace->purpose == FOR_PROOF) memset(recorder->stopped, true, kernel_warps(trace->kernel));
}

// What the copies of unknown size that one mbarrier gets have in common.
typedef struct {
  uint32_t copies, arrivals;
  int32_t bytes; // that each of those arrivals expects
  bool is_irregular;
} Traffic;

static void count_traffic(Traffic *traffic, Sync sync, int32_t bytes) {
  traffic->copies += bytes == UNKNOWN_BYTES;
  traffic->arrivals += sync == SYNC_ARRIVE;
  traffic->is_irregular |= sync == SYNC_ARRIVE ? traffic->bytes && traffic->bytes != bytes : bytes != UNKNOWN_BYTES;
  if (sync == SYNC_ARRIVE) traffic->bytes = bytes;
}

// False if the step cannot be restated.
static bool restate_step(Trace *trace, Map *traffics, uint32_t index, const Step *step, bool is_counting) {
  const Kernel *kernel = trace->kernel;
  Sync sync = kernel_site(kernel, step->instruction)->sync;
  LaneOperands *own = &trace->warps[index].operands.items[step->operands],
               *end = own + __builtin_popcountll(step->lanes);
  for (; (sync == SYNC_ARRIVE || sync == SYNC_SIGNAL) && own < end; own++) {
    if (!own->second) continue;
    int64_t block =
        offset_is_of_peer(own->offset) ? (own->offset >> PEER_SHIFT) - 1 : (int64_t)(index / kernel_warps(kernel));
    uint64_t key = hash_mix(kernel_object(kernel, step->instruction)->storage,
                            (uint64_t)(block << PEER_SHIFT | offset_in_block(own->offset)));
    Traffic *traffic = map_get(traffics, key);
    if (!traffic) map_put(trace->arena, traffics, key, traffic = ARENA_NEW(trace->arena, Traffic));
    if (is_counting) count_traffic(traffic, sync, own->second);
    if (is_counting || !traffic->copies) continue;
    uint32_t fewer = traffic->copies < traffic->arrivals ? traffic->copies : traffic->arrivals;
    if (traffic->is_irregular || !fewer || traffic->copies % fewer || traffic->arrivals % fewer) return false;
    own->second = (int32_t)((sync == SYNC_SIGNAL ? traffic->arrivals : traffic->copies) / fewer);
  }
  return true;
}

// Where a tensor map is not in sight, the bytes that a barrier expects are taken to be right. If each arrival
// expects as many, the copies share them equally.
static void count_copies_for_bytes(Trace *trace) {
  Map traffics = {0};
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t index = 0; index < trace->blocks * kernel_warps(trace->kernel); index++) {
      WarpTrace *warp = &trace->warps[index];
      uint32_t kept = 0;
      while (kept < warp->steps.count && restate_step(trace, &traffics, index, &warp->steps.items[kept], pass == 0))
        kept++;
      warp->is_cut |= kept < warp->steps.count;
      warp->steps.count = kept;
    }
  }
}

Trace trace_record(Arena *arena, const Kernel *kernel, Purpose purpose, RunSettings settings, int64_t *steps) {
  uint32_t blocks = kernel_cluster_blocks(kernel), warps = kernel_warps(kernel);
  Trace trace = {arena,
                 kernel,
                 purpose,
                 NULL,
                 blocks,
                 ARENA_ARRAY(arena, WarpTrace, (size_t)blocks * warps),
                 .storage_gaps = ARENA_ARRAY(arena, Gap, kernel->objects.count)};
  Recorder recorder = {.trace = &trace, .steps = steps};
  settings.stopped = recorder.stopped = ARENA_ARRAY(arena, bool, warps);
  settings.observe = record;
  settings.context = &recorder;
  Machine *machine = machine_create(arena, kernel, &settings);
  for (uint32_t rank = 0; rank < blocks; rank++) {
    uint32_t ids[3];
    cluster_block_ids(kernel, rank, ids);
    recorder.warps = trace.warps + (size_t)rank * warps;
    memset(recorder.stopped, false, warps);
    RunOutcome outcome = machine_run(machine, ids, steps);
    trace.is_excluded |= outcome == RUN_EXCLUDED;
    for (uint32_t warp = 0; outcome == RUN_OUT_OF_STEPS && warp < warps; warp++)
      cut(&trace, &recorder.warps[warp], 0, "following its pipeline takes more than the budget");
  }
  if (trace.gap.reason && purpose == FOR_WITNESS) count_copies_for_bytes(&trace);
  return trace;
}
