// The same names in a module that the kernel does not use.
use cubecl::prelude::*;

pub const PITCH: u32 = 1;

#[cube]
pub fn position(pitch: u32) -> usize {
    (UNIT_POS_X * 64 + pitch) as usize
}
