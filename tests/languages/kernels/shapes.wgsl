struct Particle { x: f32, y: f32, z: f32, mass: f32 }

@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;
@group(0) @binding(2) var<storage, read> src_particles: array<Particle>;
@group(0) @binding(3) var<storage, read_write> dst_total: array<atomic<u32>>;
var<workgroup> tile: array<f32, 16 * 16>;

@compute @workgroup_size(256)
fn transpose_bad(@builtin(global_invocation_id) id: vec3u) {
  let y = id.x / 1024;
  let x = id.x % 1024;
  dst[x * 1024 + y] = src[y * 1024 + x];
}

@compute @workgroup_size(256)
fn transpose_good(@builtin(local_invocation_index) unit: u32, @builtin(workgroup_id) group: vec3u) {
  let r = unit / 16;
  let c = unit % 16;
  let by = group.x / 64;
  let bx = group.x % 64;
  tile[r * 16 + (c ^ r)] = src[(by * 16 + r) * 1024 + bx * 16 + c];
  workgroupBarrier();
  dst[(bx * 16 + r) * 1024 + by * 16 + c] = tile[c * 16 + (r ^ c)];
}

@compute @workgroup_size(256)
fn reduction_bad(@builtin(global_invocation_id) id: vec3u) { dst[0] = dst[0] + src[id.x]; }

@compute @workgroup_size(256)
fn reduction_good(@builtin(global_invocation_id) id: vec3u) { atomicAdd(&dst_total[0], u32(src[id.x])); }

@compute @workgroup_size(256)
fn stencil_bad(@builtin(global_invocation_id) id: vec3u) { dst[id.x + 1] = dst[id.x] + dst[id.x + 2]; }

@compute @workgroup_size(256)
fn stencil_good(@builtin(global_invocation_id) id: vec3u) { dst[id.x + 1] = src[id.x] + src[id.x + 2]; }

@compute @workgroup_size(256)
fn structs_bad(@builtin(global_invocation_id) id: vec3u) { dst[id.x] = src_particles[id.x].x; }

@compute @workgroup_size(256)
fn structs_good(@builtin(global_invocation_id) id: vec3u) { dst[id.x] = src[id.x]; }
