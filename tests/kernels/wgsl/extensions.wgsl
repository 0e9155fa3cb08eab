// What wgpu adds to the language, and bindings that are no arrays.
@group(0) @binding(0) var<storage, read_write> totals: array<u64>;
@group(0) @binding(1) var<storage, read> size: vec2u;
@group(0) @binding(2) var picture: texture_storage_2d<rgba16float, write>;
var<workgroup> staged: array<f64, 32>;

@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) { // kernel: complete=true race_free=conditional
  staged[i] = 1.5lf; // store staged: size=8 stride=8
  subgroupBarrier();
  totals[i] = u64(staged[31 - i]) + 1lu; // store totals: size=8 stride=8 cost=8
  let row = size.y; // load size: space=global size=4 stride=0 cost=1
  textureStore(picture, vec2(i, row), vec4f()); // store picture: size=8 cost=null
}
