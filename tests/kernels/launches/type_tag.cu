// A long function of a type alone is followed, so the allocation meets only the instance for its own type.
template <class T> int tag_of() {
  if (std::is_same<T, char>::value) return 0;
  if (std::is_same<T, signed char>::value) return 1;
  if (std::is_same<T, unsigned char>::value) return 2;
  if (std::is_same<T, short>::value) return 3;
  if (std::is_same<T, unsigned short>::value) return 4;
  if (std::is_same<T, int>::value) return 5;
  if (std::is_same<T, unsigned>::value) return 6;
  if (std::is_same<T, long>::value) return 7;
  if (std::is_same<T, unsigned long>::value) return 8;
  if (std::is_same<T, long long>::value) return 9;
  if (std::is_same<T, unsigned long long>::value) return 10;
  if (std::is_same<T, float>::value) return 11;
  return -1;
}

template <class T> __global__ void clear(T *value) { // kernel: instance="clear<int>" count=1
  *value = 0;
}

void dispatch(int tag, void *value) {
  if (tag == 5) clear<<<1, 1>>>((int *)value);
  else clear<<<1, 1>>>((long *)value);
}

int main() {
  int *value;
  cudaMalloc(&value, sizeof(int));
  dispatch(tag_of<int>(), value);
}
