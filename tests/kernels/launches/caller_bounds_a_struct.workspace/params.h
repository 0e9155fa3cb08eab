struct Params {
  int *counters;
  int ranks;
};
void reset(const Params &params);
