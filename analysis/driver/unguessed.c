#include "analysis/driver/unguessed.h"

#include "analysis/driver/cache.h"
#include "analysis/ir/tile.h"

static bool rests_on_conditions(const Function *function) {
  VEC_EACH (assumption, function->assumes) {
    if (assumption_is_conditional(assumption)) return true;
  }
  return function->unread_instances != NULL;
}

static const Facts *prove_launch(const Compilations *all, const Launch *launch, Shape shape) {
  shape.bindings.count = 0;
  shape.block[0] = shape.block[1] = MAX_TILE_ELEMENTS;
  shape.block[2] = 2 * MAX_TILE_ELEMENTS;
  shape.is_limit[2] = true; // so that it is never run
  const Kernel *kernel = flatten_kernel(all->arena, launch, &shape);
  if (kernel_first_opaque(kernel) || kernel_certain_trap(kernel)) return NULL;
  const Facts *facts = cache_facts(all->arena, kernel, DEPTH_RACES, all->options);
  return obligation_verdict(obligations_join(all->arena, facts->obligations)) == VERDICT_YES ? facts : NULL;
}

// Launches that are one under the guesses may differ without them, so it takes all of the kernel's.
static const Facts **prove_launches(const Compilations *all, LaunchList launches, Shape shape) {
  const Facts **proofs = ARENA_ARRAY(all->arena, const Facts *, launches.count);
  VEC_EACH (launch, launches) {
    if (rests_on_conditions((*launch)->kernel)) return NULL;
  }
  for (uint32_t i = 0; i < launches.count; i++) {
    if (!(proofs[i] = prove_launch(all, launches.items[i], shape))) return NULL;
  }
  return proofs;
}

const Facts *prove_unguessed(const Compilation *own, const Launch *launch, Shape shape) {
  const Function *function = launch->kernel;
  if (!rests_on_conditions(function) && !function->is_block_assumed) return NULL;
  const Compilation *other = compilation_for(own->all, own->base.target, VARIANT_UNGUESSED);
  KernelLaunches *kernel = (KernelLaunches *)compilation_kernel(other, function->span, function->name);
  if (!kernel) return NULL;
  if (!kernel->was_tried) kernel->proofs = prove_launches(own->all, kernel->launches, shape);
  kernel->was_tried = true;
  for (uint32_t i = 0; kernel->proofs && i < kernel->launches.count; i++) {
    if (kernel->launches.items[i]->kernel->route == function->route) return kernel->proofs[i];
  }
  return NULL;
}
