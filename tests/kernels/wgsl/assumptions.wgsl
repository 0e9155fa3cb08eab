// flags: --rule uncoalesced=off
struct Shape { rows: u32, pitch: u32 }
@group(0) @binding(0) var<storage, read_write> matrix: array<u32>;
@group(0) @binding(1) var<uniform> shape: Shape;

// lanewise: assume shape.pitch >= 32 * num_workgroups.x
@compute @workgroup_size(32, 4)
fn assured(@builtin(global_invocation_id) id: vec3u) { // kernel: race_free=yes
  matrix[id.y * shape.pitch + id.x] = id.x; // access: count=1
}

// What memory holds, and names of other kernels, are no arguments of this one.
// lanewise: assume matrix[0] == 0 && shape.pitch >= 32 * num_workgroups.x
// lanewise: assume elsewhere > 0
@compute @workgroup_size(32, 4)
fn unassured(@builtin(global_invocation_id) id: vec3u) { // kernel: race_free=conditional complete=true
  matrix[id.y * shape.pitch + id.x] = id.x;
}
