struct Cell {
  value: f32,
}

fn place(i: u32) -> u32 {
  return 2 * i;
}
