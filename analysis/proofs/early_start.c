#include "analysis/proofs/early_start.h"

#include "analysis/proofs/counterexample.h"

enum { RUN_STEPS = 300000, MAX_TRIPS = 4, MAX_KEPT = 64 };

AccessGroup early_accesses(Model *model) {
  const Kernel *kernel = model->kernel;
  ValueList waits = {0};
  AccessGroup early = {0};
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op == OP_SYNC && kernel_site(kernel, *id)->sync == SYNC_PREVIOUS_GRID)
      VEC_PUSH(model->arena, waits, *id);
  }
  VEC_EACH (access, model->accesses) {
    bool is_early = (waits.count || kernel->starts_early) && access->object->space == SPACE_GLOBAL &&
                    access->object->is_still_written;
    VEC_EACH (wait, waits)
      is_early &=
          *wait > access->id || !term_implies(access->guard, model_value(model, kernel_at(kernel, *wait)->guard));
    if (is_early) VEC_PUSH(model->arena, early, access);
  }
  return early;
}

typedef struct {
  Arena *arena;
  VEC(Event) events;
} Sample;

static void keep_event(void *context, const Event *event) {
  Sample *sample = context;
  if (event->kind == EVENT_ACCESS && !event->address_taint && !event->control_taint && sample->events.count < MAX_KEPT)
    VEC_PUSH(sample->arena, sample->events, *event);
}

// The first few times that the grid's first block makes the access.
static Sample sample_access(Model *model, const Access *access, ValuesKind values) {
  Sample sample = {.arena = model->arena};
  uint8_t *watched = ARENA_ARRAY(model->arena, uint8_t, model->kernel->graph.instructions.count);
  watched[access->id] = WATCH_PLACE;
  RunSettings settings = {.watched = watched,
                          .unknowns = valuation_of(valuations_create(model), values),
                          .max_trips = MAX_TRIPS,
                          .observe = keep_event,
                          .context = &sample};
  if (!settings.unknowns || machine_run(machine_create(model->arena, model->kernel, &settings), (uint32_t[3]){0},
                                        &(int64_t){RUN_STEPS}) == RUN_EXCLUDED)
    sample.events.count = 0;
  return sample;
}

// NULL if they are not seen to meet.
static const Event *meeting(Model *models[2], const Access *early, const Access *write, ValuesKind values,
                            Event *other) {
  Sample own = sample_access(models[0], early, values), previous = sample_access(models[1], write, values);
  VEC_EACH (event, own.events) {
    VEC_EACH (written, previous.events) {
      *other = *written;
      if (event->offset < written->offset + write->site->size && written->offset < event->offset + early->site->size)
        return event;
    }
  }
  return NULL;
}

// Where some threads may wait for all, as in `if (tid == 0) wait(); __syncthreads();`, no error is certain.
static bool follows_a_wait(const Kernel *kernel, const Access *access) {
  VEC_EACH (id, kernel->effects) {
    Op op = kernel_at(kernel, *id)->op;
    bool may_wait = op == OP_OPAQUE || (op == OP_SYNC && kernel_site(kernel, *id)->sync == SYNC_PREVIOUS_GRID);
    if (may_wait && (*id < access->id || kernel->has_partial_barriers)) return true;
  }
  return false;
}

static bool race_with(Arena *arena, Model *models[2], const Access *early, Fault *fault) {
  VEC_EACH (write, models[1]->accesses) {
    Event other;
    if (write->site->kind != ACCESS_STORE || write->object->kind != OBJECT_ARGUMENT ||
        strcmp(write->object->name, early->object->previous_name) != 0 ||
        !meeting(models, early, write, VALUES_ODD, &other))
      continue;
    const Event *event = meeting(models, early, write, VALUES_ROUND, &other);
    if (!event) continue;
    *fault = (Fault){.kind = FAULT_RACE,
                     .instruction = early->id,
                     .hazard = HAZARD_EARLY_START,
                     .elsewhere = write->site->span,
                     .offset = event->offset - early->object->start};
    fault->witness.element = element_text(arena, early->object, fault->offset);
    for (int side = 0; side < 2; side++) {
      WitnessThread thread = {0};
      kernel_thread_ids(models[side]->kernel, side ? other.thread : event->thread, thread.thread);
      VEC_PUSH(arena, fault->witness.threads, thread);
    }
    return true;
  }
  return false;
}

bool find_early_race(Arena *arena, const Kernel *kernel, const Kernel *previous, Fault *fault) {
  Arena *scratch = arena_create();
  Model *models[] = {model_create(scratch, kernel, USE_FORMULAS), model_create(scratch, previous, USE_FORMULAS)};
  AccessGroup early = early_accesses(models[0]);
  bool is_found = false;
  for (uint32_t i = 0; i < early.count && i < MAX_KEPT && !is_found; i++) {
    const Access *access = early.items[i];
    is_found =
        access->object->previous_name && !follows_a_wait(kernel, access) && race_with(arena, models, access, fault);
  }
  arena_destroy(scratch);
  return is_found;
}
