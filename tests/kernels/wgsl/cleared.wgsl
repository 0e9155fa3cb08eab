@group(0) @binding(0) var<storage, read_write> out: array<f32>;
var<workgroup> zeros: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) t: u32, @builtin(global_invocation_id) id: vec3<u32>) { // kernel: race_free=yes
  out[id.x] = zeros[t];
}
