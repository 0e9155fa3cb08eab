// The host joins this to the common.wgsl beside it.
@group(0) @binding(1) var<storage, read_write> cells: array<Cell>;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) { // kernel: complete=true assumes~"joined to common.wgsl"
  cells[place(id.x)].value = 0; // store cells: stride=8; warning: uncoalesced
}
