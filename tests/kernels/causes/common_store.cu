// No barrier helps where every thread updates one place, so its races are one finding.
// flags: --block 64 --grid 1
struct Header { unsigned flags, size; };
__global__ void describe(Header *header, unsigned kind, unsigned mode) {
  header->flags = 0;      // expect: race
  header->flags |= kind;  // error: race same_cause.0.line=7
  header->flags |= mode;  // expect: race
}
