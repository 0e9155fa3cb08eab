// sync.h: accesses that complete later than they are issued, and the operations that order them and parts of a block.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Where an access waits between its issue and its completion. Each thread has its own queues.
typedef enum {
  QUEUE_NONE,       // it completes at once
  QUEUE_COPY,       // cp.async
  QUEUE_BULK_LOAD,  // cp.async.bulk into shared memory; only the SYNC_SIGNAL that follows it completes it
  QUEUE_BULK_STORE, // cp.async.bulk out of shared memory
  QUEUE_MATRIX,     // wgmma; the four warps of a warpgroup share it
  QUEUE_TENSOR,     // tcgen05
  QUEUE_COUNT,
} Queue;

// These reach memory by another path than loads and stores, and see what those wrote only after a SYNC_PROXY_FENCE.
static inline bool queue_is_async_proxy(Queue queue) { return queue > QUEUE_COPY; }

// The `value` of an access of the async proxy is its site's `streamed`, or this for its size.
enum { STREAMS_ALL = -1 };

// What a fence surely does for the whole grid, as C++ numbers its memory orders. A zero promises nothing.
typedef enum {
  PROMISE_ACQUIRE = 2,
  PROMISE_RELEASE,
  PROMISE_BOTH,
  PROMISE_OF_NEXT = 8, // added where it stands for the order of the atomic right after it
} FencePromise;

// Brackets hold the two integer operands; one that is not named is 0.
typedef enum {
  SYNC_NONE,
  SYNC_FENCE,         // [whether only for its block, FencePromise]: orders this thread's accesses, and waits for nobody
  SYNC_PROXY_FENCE,   // orders this thread's accesses before those of the async proxy
  SYNC_PREVIOUS_GRID, // waits until the launch before this one is complete
  SYNC_COMMIT,        // closes a group of the queue, even an empty one
  SYNC_DRAIN,         // [n]: completes all but the newest n groups of the queue
  // From here on, threads wait for some others, and not for the whole block.
  SYNC_UNKNOWN,        // in a way that is not modelled
  SYNC_NAMED_ARRIVE,   // [id, threads]
  SYNC_NAMED_WAIT,     // [id, threads]: arrives, and waits for the others
  SYNC_CLUSTER_ARRIVE, // [whether it releases only what came before a SYNC_FENCE]
  SYNC_CLUSTER_WAIT,
  // From here on, an access of an mbarrier.
  SYNC_INIT,   // [arrivals of each phase]
  SYNC_ARRIVE, // [arrivals, bytes that the phase must also wait for]
  SYNC_SIGNAL, // [arrivals, bytes]: delivers them once all that is in the queue is complete
  SYNC_WAIT,   // [parity, or PARITY_OF_OWN_ARRIVAL]
  SYNC_POLL,   // as a wait that may give up; it yields whether it passed. Flattening makes a loop around it one wait
} Sync;

enum { PARITY_OF_OWN_ARRIVAL = -1, MBARRIER_BYTES = 8, MAX_CLUSTER_BLOCKS = 16 };

static inline bool sync_is_partial(Sync sync) { return sync >= SYNC_UNKNOWN; }
static inline bool sync_is_of_mbarrier(Sync sync) { return sync >= SYNC_INIT; }

// An offset into the shared memory of block r of the cluster has r + 1 above this many bits, much as on the chip.
enum { PEER_SHIFT = 24 };
static inline bool offset_is_of_peer(int64_t offset) {
  return offset >> PEER_SHIFT > 0 && offset >> PEER_SHIFT <= MAX_CLUSTER_BLOCKS;
}
static inline int64_t offset_in_block(int64_t offset) {
  return offset_is_of_peer(offset) ? offset & ((1 << PEER_SHIFT) - 1) : offset;
}

// What is wrong between an earlier access or wait and a later one.
typedef enum {
  HAZARD_UNORDERED,   // nothing orders the two accesses
  HAZARD_PENDING,     // the earlier is asynchronous, and no wait that the later follows covers it
  HAZARD_PRODUCT,     // the later stores what the earlier, a matrix product, may still be computing
  HAZARD_PROXY,       // the earlier is an ordinary write, and no proxy fence lies before the later
  HAZARD_UNFENCED,    // a ticket or a flag lies between two blocks' accesses, but no fence releases the earlier
  HAZARD_EARLY_START, // the earlier is in the launch before, and the later does not wait for that
  HAZARD_LIFETIME,    // the later is to the memory of another block, which may not have started, or have ended
  HAZARD_DEADLOCK,    // the later waits for ever, and so does the earlier, if it has an instruction
} HazardKind;

// The reason of each OP_UNKNOWN that the QUEUE_MATRIX access before it computes, and that only a wait makes valid.
#define PENDING_PRODUCT "it is part of a matrix product"

const char *sync_name(Sync sync);
