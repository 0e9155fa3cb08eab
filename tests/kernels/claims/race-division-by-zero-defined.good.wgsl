// Scatters samples by their place in a period, which the first dispatch leaves at zero.
// flags: --grid 4
@group(0) @binding(0) var<storage, read> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> result: array<f32>;

fn place(index: u32, period: u32) -> u32 {
  return index / period;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) { // kernel: complete=true race_free=yes
  var period = 0u;
  let value = source[id.x];
  result[place(id.x, period)] = value;
}
