const char *other_options() { return "-DCOMBINE=fmin"; }
