// process.h: programs, and folders that are removed at exit. It does not need the test harness, so the soak and the
// benchmark use it too.
#pragma once
#include "grammar/base/arena.h"
#include "server/loop/frames.h"

#include <sys/resource.h>
#include <sys/types.h>

// A new, empty folder outside any repository.
const char *test_folder(Arena *arena);
// Makes the folders on the way, and returns the file's path.
const char *test_write_bytes(Arena *arena, const char *folder, const char *name, const void *bytes, size_t size);
const char *test_write(Arena *arena, const char *folder, const char *name, const char *text);
// A list of arguments, which NULL ends.
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const char *lanewise_program; // that of this build, or $TEST_PROGRAM
// A program that hangs is killed after this many seconds; 0 is never.
extern unsigned program_time_limit;

// Starts a program with these descriptors as its standard streams.
pid_t program_start(const char *folder, const char *const *arguments, int input, int output, int errors);
// The exit status, or SIGNALLED plus the signal; one less than SIGNALLED if it could not be started.
enum { SIGNALLED = 128 };
int program_wait_measured(pid_t process, struct rusage *usage);
static inline int program_wait(pid_t process) { return program_wait_measured(process, NULL); }
// Of a running process: "VmRSS" is its memory now, and "VmHWM" its peak.
double process_megabytes(pid_t process, const char *field);

// -1 if nothing listens.
int socket_connect(const char *folder, const char *name);
// False if nothing comes to listen.
bool socket_await(const char *folder, const char *name);

// A program that reads and writes LSP's frames on its standard streams.
typedef struct {
  pid_t process;
  int input, output;
  Framer framer;
} Peer;

Peer peer_start(const char *folder, const char *const *arguments, int errors);
bool peer_send(Peer *peer, const char *body, size_t size);
// The next body, valid until the next call; NULL if the peer ends or is silent for that long.
char *peer_receive(Peer *peer, int milliseconds);
// Closes its input, and returns its exit status.
int peer_close(Peer *peer);
