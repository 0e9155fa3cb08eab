@group(0) @binding(0) var<storage, read_write> pairs: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
@group(0) @binding(2) var image: texture_storage_2d<rgba8unorm, write>;
var<workgroup> staged: array<u32, 64>;

@compute @workgroup_size(64)
fn components(@builtin(global_invocation_id) id: vec3u) { // kernel: race_free=no
  pairs[id.x / 2][id.x % 2] = id.x; // expect: race
}

@compute @workgroup_size(64)
fn wrong_barrier(@builtin(local_invocation_index) i: u32) { // kernel: race_free=no
  staged[i] = i; // expect: race
  storageBarrier();
  atomicAdd(&total, staged[63 - i]); // expect: race
}

@compute @workgroup_size(64)
fn reduce(@builtin(local_invocation_index) i: u32) { // kernel: complete=true race_free=yes
  staged[i] = i;
  for (var half = 32u; half > 0; half >>= 1) {
    workgroupBarrier();
    if i < half { staged[i] += staged[i + half]; }
  }
  if i == 0 { atomicAdd(&total, staged[0]); } // atomic total: size=4
}

@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) { // kernel: complete=true race_free=yes
  if any(id.xy >= textureDimensions(image)) { return; }
  textureStore(image, id.xy, vec4f(sin(f32(id.x)))); // store image: unique=yes cost=null
}

@compute @workgroup_size(64)
fn shuffled(@builtin(local_invocation_index) i: u32) { // kernel: complete=true assumes~subgroup
  staged[subgroupShuffleXor(i, 1u)] = subgroupAdd(i); // store staged: unique=conditional cost=1/1
}
