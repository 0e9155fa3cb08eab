// flags: --block 32 --grid 1
use cubecl::prelude::*;

#[cube]
trait Order {
    const STEP: usize;
    fn base() -> usize;
    fn index(unit: usize) -> usize {
        Self::base() + unit * Self::STEP
    }
}

struct Dense;
struct Doubled<O: Order>(PhantomData<O>);

#[cube]
impl Order for Dense {
    const STEP: usize = 1;
    fn base() -> usize {
        0
    }
}

#[cube]
impl<O: Order> Order for Doubled<O> {
    const STEP: usize = 2 * O::STEP;
    fn base() -> usize {
        O::base() + 1
    }
}

#[cube(launch)]
fn by_trait<O: Order>(output: &mut [f32]) { // kernel: instance="by_trait<Doubled<Doubled<Dense>>>" race_free=yes
    output[O::index(UNIT_POS as usize)] = 0.0; // store: stride=16 alignment=8; warning: uncoalesced
}

#[cube(launch)]
fn by_guessed_trait<O: Order>(output: &mut [f32]) { // kernel: race_free=conditional assumes~"O is Dense"
    output[O::index(UNIT_POS as usize)] = 0.0; // store: stride=4
}

#[derive(CubeType)]
struct Cursor {
    at: usize,
    #[cube(comptime)]
    step: usize,
}

#[cube]
impl Cursor {
    fn new(#[comptime] step: usize) -> Self {
        Cursor { at: UNIT_POS as usize, step }
    }

    fn advance(&mut self) {
        self.at += self.step;
    }
}

#[cube(launch)]
fn changes_a_struct(output: &mut [f32], rounds: u32) { // kernel: race_free=yes
    let mut cursor = Cursor::new(32usize);
    for _ in 0..rounds {
        output[cursor.at] = 0.0; // store: stride=4 cost=4 unique=yes
        cursor.advance();
    }
}

#[cube(launch)]
fn leaves_a_loop(output: &mut [f32], input: &[f32]) {
    let mut step = 1usize;
    #[unroll]
    for factor in [2usize, 4, 8] {
        if factor > 4 {
            break;
        }
        step *= factor;
    }
    let mut down = 64;
    loop {
        down -= 32;
        output[down + UNIT_POS as usize] = input[UNIT_POS as usize * step]; // store: stride=4 unique=yes; load: stride=32; warning: uncoalesced
        if down == 0 {
            break;
        }
    }
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
enum Walk {
    Along,
    Across { pitch: usize },
}

fn padded(pitch: usize) -> usize {
    if pitch % 2 == 1 {
        return pitch;
    }
    pitch + 1
}

#[cube(launch)]
fn by_comptime(output: &mut [f32], #[comptime] walk: Walk, #[comptime] offset: Option<usize>) { // kernel: count=1
    let unit = UNIT_POS as usize + offset.unwrap_or(5);
    match walk {
        Walk::Along => output[unit] = 0.0, // access: count=0
        Walk::Across { pitch } => output[unit * comptime!(padded(pitch))] = 0.0, // store: stride=132; warning: uncoalesced
    }
}

// Without a launch, each variant may be the one.
#[cube(launch)]
fn by_unknown_comptime(output: &mut [f32], #[comptime] walk: Walk) { // kernel: complete=true
    if comptime![matches!(walk, Walk::Along)] {
        output[UNIT_POS as usize] = 0.0; // store: stride=4
    } else if let Walk::Across { pitch } = walk {
        output[UNIT_POS as usize * pitch] = 0.0; // store: stride=4*walk.Across.pitch
    }
}

#[cube(launch)]
fn sequences(output: &mut [f32], limit: &usize) { // kernel: race_free=yes
    let mut offsets = Sequence::<usize>::new();
    #[unroll]
    for i in 0..3 {
        offsets.push(UNIT_POS as usize * 3 + i);
    }
    for _ in 0..*limit {
        #[unroll]
        for i in 0..offsets.len() {
            output[offsets[i]] = 0.0; // store: stride=12 unique=yes
        }
    }
}

macro_rules! strided {
    ($($name:ident: $element:ty => $step:expr),* $(,)?) => {$(
        #[cube(launch)]
        fn $name(output: &mut [$element]) {
            output[UNIT_POS as usize * $step] = 0; // some store: size=2 stride=2; some store: size=8 stride=24; warning: uncoalesced
        }
    )*};
}

strided!(
    narrow: u16 => 1, // kernel: name=narrow race_free=yes
    wide: u64 => 1 + 2, // kernel: name=wide
);

fn run<R: Runtime, O: Order>(client: &ComputeClient<R>, output: BufferArg<R>) {
    by_trait::launch::<Doubled<O>, R>(client, CubeCount::new_single(), CubeDim::new_1d(32), output);
    by_comptime::launch(client, CubeCount::new_single(), CubeDim::new_1d(32), output, Walk::Across { pitch: 32 }, Some(0));
}

fn main() {
    run::<WgpuRuntime, Doubled<Dense>>(&client(), buffer());
}
