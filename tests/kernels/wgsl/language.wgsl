// Each value shows as the stride of a load.
enable subgroups;
/* a /* nested */ comment */
#define SHOW(value) sum += bytes[lane * u32(value)]

@group(0) @binding(0) var<storage, read_write> bytes: array<u32>;
const table = array(2, 3, 5);
const corner = vec2(1, 2) * 3;
override SCALE: u32 = 7;
var<private> counter = 1;

struct Pair { a: i32, b: vec2i }
struct Inputs { @builtin(local_invocation_index) lane: u32 }

fn bump(amount: ptr<function, i32>) -> Pair {
  counter += *amount;
  *amount = 0;
  return Pair(counter, vec2(counter << 1));
}

fn classify(n: i32) -> i32 {
  switch n {
    default { return 1; }
    case 2, 3: { if n == 2 { break; } return 5; }
  }
  return 9;
}

@compute @workgroup_size(2)
fn main(inputs: Inputs) { // kernel: complete=true assumes~"SCALE keeps its default, 7"
  let lane = inputs.lane;
  var sum = 0u;
  SHOW(table[2]);                                 // load bytes: stride=20
  SHOW(corner.yx.x);                              // load bytes: stride=24
  SHOW(SCALE);                                    // load bytes: stride=28
  SHOW(classify(2) - classify(3) + classify(4));  // load bytes: stride=20
  var amount = 2;
  let pair = bump(&amount);
  SHOW(pair.b.y + amount - counter);              // load bytes: stride=12
  var total: i32;
  SHOW(select(1, 2, total < amount || total > -1)); // load bytes: stride=8
  SHOW(1u << u32(total + 34));                    // load bytes: stride=16
  SHOW(clamp(9, 0, countOneBits(7)) + dot(corner, vec2(1, 0))); // load bytes: stride=24
  SHOW(bitcast<u32>(1.0f) >> 27);                 // load bytes: stride=28
  _ = sum;
}

var<workgroup> four: array<u32, 4>;

@compute @workgroup_size(1)
fn with_continuing() {
  var i: i32;
  loop {
    let step = 1;
    if i == 1 { continue; }
    four[i] = 0; // error: out-of-bounds
    continuing {
      i += step;
      break if i > 4;
    }
  }
}

@compute @workgroup_size(1)
fn within_bounds() { // kernel: complete=true
  for (var i = 0; i < 9; i++) {
    if i == 4 { break; }
    var j = i;
    while j < 4 {
      four[j] = 0; // store four: size=4
      j += 2;
    }
  }
}
