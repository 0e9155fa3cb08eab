// Division by zero is defined, also where only some invocations meet it.
// flags: --grid 1
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(2)
fn divides_by_zero(@builtin(local_invocation_index) t: u32) { // kernel: race_free=no
  cells[7u / t] = t; // error: race
}
