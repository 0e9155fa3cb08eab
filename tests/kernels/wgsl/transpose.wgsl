struct Shape {
  rows: u32,
  columns: u32,
}

const TILE = 16;
@group(0) @binding(0) var<storage, read> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> result: array<f32>;
@group(0) @binding(2) var<uniform> shape: Shape;
var<workgroup> tile: array<array<f32, 2 * TILE>, 2 * TILE>;

@compute @workgroup_size(2 * TILE, 8)
fn direct(@builtin(global_invocation_id) id: vec3u) { // kernel: block=32,8,1 complete=true assumes~local_invocation_index
  if (id.x < shape.columns && id.y < shape.rows) {
    let value = source[id.y * shape.columns + id.x]; // load source: space=global size=4 stride=4 cost=4/4
    result[id.x * shape.rows + id.y] = value; // store result: stride=4*shape.rows cost=32/4; warning: uncoalesced
  }
}

@compute @workgroup_size(32, 32)
fn tiled(@builtin(local_invocation_id) at: vec3<u32>, @builtin(workgroup_id) group: vec3<u32>) { // kernel: race_free=yes
  tile[at.y][at.x] = source[at.y * 32 + at.x]; // store tile: space=shared stride=4 cost=1/1
  workgroupBarrier();
  result[group.x * 1024 + at.y * 32 + at.x] = tile[at.x][at.y]; // load tile: stride=128 cost=32/1; warning: bank-conflict
}
