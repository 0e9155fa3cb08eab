fn place(i: u32) -> u32 {
  return 3 * i;
}
