use super::index::{Grid, PITCH, position as place};
use cubecl::prelude::*;

#[cube(launch_unchecked)]
pub fn scale(data: &mut [f32]) { // kernel: block=32,4,1 launch=source complete=true race_free=yes
    let grid = Grid { pitch: PITCH };
    let value = grid.fetch(data); // load data: stride=4 via.0.line=7
    data[place(PITCH)] = 2.0 * value; // store: stride=4 unique=yes
}
