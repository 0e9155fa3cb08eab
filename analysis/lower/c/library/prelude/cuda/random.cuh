
// Random numbers. A generator's state is read and written whole.

#pragma lanewise when curandState* curandDirectionVectors* hiprandState*
struct alignas(8) curandStateXORWOW { unsigned words[12]; };
struct alignas(8) curandStateMRG32k3a { unsigned words[12]; };
struct alignas(16) curandStatePhilox4_32_10 { unsigned words[16]; };
struct curandStateSobol32 { unsigned words[35]; };
struct curandStateSobol64 { unsigned long words[67]; };
typedef curandStateXORWOW curandState, curandState_t, curandStateXORWOW_t, hiprandState, hiprandState_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t, hiprandStatePhilox4_32_10_t;
typedef curandStateSobol32 curandStateSobol32_t, curandStateScrambledSobol32, curandStateScrambledSobol32_t;
typedef curandStateSobol64 curandStateSobol64_t, curandStateScrambledSobol64, curandStateScrambledSobol64_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
#pragma lanewise end

// A private state's first word stands for all of it, so that threads with one seed and one sequence draw one number.
#pragma lanewise each curand_init hiprand_init curand hiprand curand_uniform hiprand_uniform
namespace __lanewise_curand {
template <class T> T LANEWISE_NAME(unsigned long, unsigned long = 0, unsigned long = 0);
}
#pragma lanewise end

#pragma lanewise each curand_init hiprand_init
template <class State>
void LANEWISE_NAME(unsigned long seed, unsigned long sequence, unsigned long offset, State *state) {
  __lanewise_write(state, sizeof(State));
  if (__lanewise_is_private(state)) state->words[0] = __lanewise_curand::LANEWISE_NAME<unsigned>(seed, sequence, offset);
}
template <class T, class State> void LANEWISE_NAME(const T *directions, unsigned long offset, State *state) {
  __lanewise_read(directions, 8 * sizeof(T) * sizeof(T));
  __lanewise_write(state, sizeof(State));
}
#pragma lanewise end

#define LANEWISE_GENERATOR(T) \
  template <class State> T LANEWISE_NAME(State *state, ...) { \
    __lanewise_read(state, sizeof(State)); \
    __lanewise_write(state, sizeof(State)); \
    return __lanewise_random<T>(); \
  }

#define LANEWISE_TRACKED_GENERATOR(T) \
  template <class State> T LANEWISE_NAME(State *state) { \
    unsigned before = __lanewise_is_private(state) ? state->words[0] : 0; \
    __lanewise_read(state, sizeof(State)); \
    __lanewise_write(state, sizeof(State)); \
    if (!__lanewise_is_private(state)) return __lanewise_random<T>(); \
    state->words[0] = __lanewise_curand::LANEWISE_NAME<unsigned>(before, 1); \
    return __lanewise_curand::LANEWISE_NAME<T>(before); \
  }

#pragma lanewise each curand hiprand
LANEWISE_TRACKED_GENERATOR(unsigned)
#pragma lanewise end

#pragma lanewise each curand_uniform hiprand_uniform
LANEWISE_TRACKED_GENERATOR(float)
#pragma lanewise end

#pragma lanewise each curand_poisson
LANEWISE_GENERATOR(unsigned)
#pragma lanewise end

#pragma lanewise each curand4
LANEWISE_GENERATOR(uint4)
#pragma lanewise end

#pragma lanewise each curand_normal curand_log_normal hiprand_normal
LANEWISE_GENERATOR(float)
#pragma lanewise end

#pragma lanewise each curand_normal2 curand_log_normal2
LANEWISE_GENERATOR(float2)
#pragma lanewise end

#pragma lanewise each curand_uniform4 curand_normal4 hiprand_uniform4 hiprand_normal4
LANEWISE_GENERATOR(float4)
#pragma lanewise end

#pragma lanewise each curand_uniform_double curand_normal_double curand_log_normal_double hiprand_uniform_double
LANEWISE_GENERATOR(double)
#pragma lanewise end

#pragma lanewise each curand_uniform2_double curand_normal2_double
LANEWISE_GENERATOR(double2)
#pragma lanewise end

#pragma lanewise when default_random_engine minstd_rand uniform_real_distribution uniform_int_distribution
namespace thrust {
struct minstd_rand {
  unsigned __state;
  explicit minstd_rand(unsigned seed = 1) : __state(seed) {}
  unsigned operator()() {
    __lanewise_read(this, sizeof(minstd_rand));
    __lanewise_write(this, sizeof(minstd_rand));
    return __lanewise_random<unsigned>();
  }
  void discard(unsigned long count) { (*this)(); }
};
typedef minstd_rand default_random_engine;
#define LANEWISE_DISTRIBUTION(name, Usual) \
  template <class T = Usual> struct name { \
    T __low, __high; \
    explicit name(T low = 0, T high = 1) : __low(low), __high(high) {} \
    T operator()(minstd_rand &engine) const { \
      engine(); \
      return __lanewise_random<T>(); \
    } \
  };
LANEWISE_DISTRIBUTION(uniform_real_distribution, double)
LANEWISE_DISTRIBUTION(uniform_int_distribution, int)
} // namespace thrust
#pragma lanewise end
