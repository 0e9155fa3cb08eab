// The host compiles this with -DREAL=... -DINDEX=... -DPITCH=...
// flags: --block 32 --grid 1 --rule uncoalesced=off
typedef REAL real;

kernel void scale(global real *values) { // kernel: complete=true assumes~"REAL is float" assumes~"INDEX is int"
  INDEX i = get_local_id(0);
  values[i * PITCH] *= 2; // store values: size=4 stride=4*PITCH
}

kernel void plain(global int *values) { // kernel: race_free=yes
  values[get_local_id(0)] = 0;
}
