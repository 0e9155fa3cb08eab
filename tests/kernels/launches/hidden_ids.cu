// Code that is not followed may read the thread's id, so the guess is a whole block, and raises no error.
__global__ void id_from_elsewhere(float *out) { // kernel: complete=false block=256,1,1
  out[global_id()] = 1;                         // note: not-analysed; store: stride=null unique=unknown
}

__global__ void meant_for_one_thread(float *out) { // kernel: complete=false block=1,1,1
  out[0] += scale();                               // note: not-analysed
}
