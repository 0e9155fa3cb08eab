struct Particle {
  position: vec3f,
  mass: f32, // fills the gap after the vec3
  @align(32) charge: f16,
  @size(20) spin: vec2<f32>,
  turn: mat3x3f,
}
alias Points = array<vec3f>;

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<storage, read> points: Points;
@group(0) @binding(2) var<uniform> weights: array<vec4f, 8>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) { // kernel: complete=true
  var point = points[i];       // load points: size=12 stride=16 alignment=16
  point *= weights[i].w;       // load weights: space=constant size=4 stride=16
  point += weights[3].xyz;     // access: count=0
  let particle = &particles[i];
  point.x += particle.mass;    // load particles: size=4 stride=128 alignment=4; warning: uncoalesced
  point.y += f32((*particle).charge); // load particles: size=2 alignment=32; expect: uncoalesced
  point.z += particle.spin.y;  // load particles: size=4 alignment=4; warning: uncoalesced
  particle.position = particle.turn * point; // load particles: size=48 alignment=64; store particles: size=12 alignment=128; warning: uncoalesced
}
