#import engine::{
  lighting,
}
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn half_typed(@builtin(global_invocation_id) id: vec3u) {
  if (id.x > 0) { data[id.x] = ; // note: not-analysed
}

@compute @workgroup_size(64)
fn imported(@builtin(global_invocation_id) id: vec3u) { // kernel: complete=false unknown~"`shade` is not declared"
  data[id.x] = lighting::shade(1.0); // note: not-analysed
}

@compute @workgroup_size(64)
fn sound(@builtin(global_invocation_id) id: vec3u) { // kernel: complete=true
  data[id.x + #{FIRST}] = 0; // store data: stride=4
}

override LIMIT: u32;

@compute @workgroup_size(64)
fn ill_typed() { // kernel: complete=false unknown~"`LIMIT` cannot be assigned to"
  LIMIT = 1; // note: not-analysed
}
