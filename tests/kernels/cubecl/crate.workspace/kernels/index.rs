use cubecl::prelude::*;

pub const PITCH: u32 = 32;

#[derive(CubeType)]
pub struct Grid {
    pub pitch: u32,
}

#[cube]
pub fn position(pitch: u32) -> usize {
    (UNIT_POS_Y * pitch + UNIT_POS_X) as usize
}

#[cube]
impl Grid {
    pub fn fetch(&self, data: &[f32]) -> f32 {
        data[position(self.pitch)]
    }
}
