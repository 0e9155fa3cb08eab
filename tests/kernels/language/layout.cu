// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Each line shows a value as the stride of a load of bytes.
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]

struct Padded { char c; double d; short s; };
struct __align__(16) Aligned { float x, y, z; };
struct __attribute__((packed)) Packed { char c; int i; };
struct Wide { char c; alignas(8) char d; };
union Either { int i; char bytes[6]; };
struct Empty {};
struct Derived : Empty, Padded { int more; };
struct Flags { unsigned low : 4, high : 20; int sign : 8; unsigned next : 1; };
struct Unnamed { int first; union { short half; struct { char a, b; }; }; };
struct Gaps { char a; int : 0; unsigned short : 3; char b; };
struct Constructed { int a; char b; __device__ Constructed() {} };
struct InTail : Constructed { char c; };
typedef struct { int a[3]; } Triple;
enum Colour { RED = 2, GREEN, BLUE = GREEN * 2 };
enum class Small : unsigned char { ONE = 1, NINE = 9 };

__global__ void sizes(char *out, const char *in) { // kernel: complete=true
  SHOW(sizeof(Padded));       // load in: stride=24
  SHOW(sizeof(Aligned));      // load in: stride=16
  SHOW(sizeof(Packed));       // load in: stride=5
  SHOW(sizeof(Wide));         // load in: stride=16
  SHOW(sizeof(Either));       // load in: stride=8
  SHOW(sizeof(Derived));      // load in: stride=32
  SHOW(sizeof(Flags));        // load in: stride=8
  SHOW(sizeof(Gaps));         // load in: stride=6
  SHOW(sizeof(InTail));       // load in: stride=8
  SHOW(sizeof(Triple[2]));    // load in: stride=24
  SHOW(alignof(Padded));      // load in: stride=8
  SHOW(offsetof(Unnamed, b)); // load in: stride=5
  SHOW(BLUE);                 // load in: stride=6
  SHOW(int(Small::NINE) + sizeof(Small)); // load in: stride=10
}

__global__ void values(char *out, const char *in) { // kernel: complete=true
  Flags flags = {3, 70000, -2, 1};
  flags.low += 15;
  SHOW(flags.low + flags.high / 1000 + flags.sign); // load in: stride=70
  Either either = {0x0704};
  SHOW(either.bytes[1]); // load in: stride=7
  Triple triples[] = {1, 2, 3, 4, 5};
  SHOW(sizeof triples + triples[1].a[1] + triples[1].a[2]); // load in: stride=29
  Padded named = {.c = 1, .s = 4};
  SHOW(named.c + named.s); // load in: stride=5
}

__global__ void accesses(Aligned *to, const Aligned *from, Flags *flags, Derived *derived) { // kernel: complete=true
  Aligned copy = from[threadIdx.x]; // load from: size=16 stride=16 alignment=16 count=1
  to[threadIdx.x].y = copy.x;       // store to: size=4 stride=16 alignment=4
  flags[threadIdx.x].next = 1;      // store flags: size=4 stride=8 alignment=4; load flags: size=4
  derived[threadIdx.x].s = 1;       // store derived: size=2 stride=32 alignment=16
}

__global__ void unnamed_union(float *out) { // kernel: complete=true
  __shared__ union { float floats[32]; short shorts[32]; };
  floats[threadIdx.x] = 0; // store: space=shared stride=4
  __syncthreads();
  out[threadIdx.x] = shorts[threadIdx.x]; // load: space=shared stride=2
}
