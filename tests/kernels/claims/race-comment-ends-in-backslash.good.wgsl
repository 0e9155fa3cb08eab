// Adds to each sample the one in the mirrored place of its tile.
@group(0) @binding(0) var<storage, read> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> result: array<f32>;

var<workgroup> tile: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) t: u32, @builtin(global_invocation_id) id: vec3u) { // kernel: complete=true race_free=yes
  tile[t] = source[id.x];
  var sum = tile[t];
  // The two halves meet in the middle: / \
  workgroupBarrier();
  sum += tile[63u - t];
  result[id.x] = sum;
}
