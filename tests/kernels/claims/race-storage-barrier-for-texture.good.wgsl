// Writes a row of heights to a texture, then stores the slope between neighbours.
requires readonly_and_readwrite_storage_textures;

@group(0) @binding(0) var<storage, read> samples: array<f32>;
@group(0) @binding(1) var heights: texture_storage_2d<r32float, read_write>;
@group(0) @binding(2) var<storage, read_write> slopes: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) x: u32, @builtin(workgroup_id) group: vec3u) { // kernel: complete=true race_free=yes
  let row = group.x;
  let height = 0.5 * samples[row * 64u + x];
  textureStore(heights, vec2u(x, row), vec4f(height, 0.0, 0.0, 0.0));
  textureBarrier();
  let next = textureLoad(heights, vec2u((x + 1u) % 64u, row)).x;
  slopes[row * 64u + x] = next - height;
}
