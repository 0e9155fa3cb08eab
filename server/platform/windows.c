#include "server/platform/private_pipe.h"
#include "server/platform/system.h"

#ifdef _WIN32
#include "grammar/base/map.h"

#include <aclapi.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <malloc.h>
#include <sddl.h>
#include <shellapi.h>
#include <stdlib.h>

static UINT shell_code_page;
static void restore_code_page(void) { SetConsoleOutputCP(shell_code_page); }

static void prepare_stream(FILE *stream) {
  _setmode(_fileno(stream), _O_BINARY);
  HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
  DWORD mode = 0;
  if (stream != stdin && GetConsoleMode(console, &mode))
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// `argv` is in the system's code page, which cannot spell every file's name.
StringList system_start(Arena *arena, int argc, char **argv) {
  (void)argv;
  prepare_stream(stdin);
  prepare_stream(stdout);
  prepare_stream(stderr);
  shell_code_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) atexit(restore_code_page);
  StringList arguments = {0};
  WCHAR **words = CommandLineToArgvW(GetCommandLineW(), &argc);
  for (int i = 1; words && i < argc; i++) {
    size_t length = uv_utf16_length_as_wtf8(words[i], -1);
    char *word = arena_alloc(arena, length + 1, 1);
    uv_utf16_to_wtf8(words[i], -1, &word, &length);
    VEC_PUSH(arena, arguments, word);
  }
  LocalFree(words);
  return arguments;
}

void system_survive_broken_pipes(bool survives) { (void)survives; }

void system_trim_memory(void) { _heapmin(); }

// There are no streams in memory. A temporary file stays in the cache, and goes when it is closed.
FILE *capture_begin(Capture *capture) {
  capture->stream = tmpfile();
  if (capture->stream) return capture->stream;
  perror("lanewise: cannot make a temporary file");
  exit(2);
}

Text capture_end(Capture *capture, Arena *arena) {
  Text text = {.arena = arena};
  text_reserve(&text, (size_t)_ftelli64(capture->stream));
  if (ferror(capture->stream) || fseek(capture->stream, 0, SEEK_SET) != 0) abort();
  text.length = fread(text.bytes, 1, text.capacity - 1, capture->stream);
  fclose(capture->stream);
  return text;
}

// The security identifier of a process's user, as text; NULL if we may not know.
static const char *user_of(Arena *arena, DWORD process_id) {
  union {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
  } user;
  HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process_id), token = NULL;
  DWORD size = 0;
  char *text = NULL;
  bool is_known = process && OpenProcessToken(process, TOKEN_QUERY, &token) &&
                  GetTokenInformation(token, TokenUser, &user, sizeof user, &size) &&
                  ConvertSidToStringSidA(user.token.User.Sid, &text);
  const char *copy = is_known ? arena_strdup(arena, text) : NULL;
  LocalFree(text);
  if (token) CloseHandle(token);
  if (process) CloseHandle(process);
  return copy;
}

// Pipes are not files here, so their paths only tell them apart.
const char *private_pipe_folder(Arena *arena) {
  const char *user = user_of(arena, GetCurrentProcessId());
  return user ? arena_printf(arena, "/UNC:/./pipe/%s", user) : NULL;
}

const char *private_pipe_name(Arena *arena, const char *path) {
  return arena_printf(arena, "\\\\.\\pipe\\lanewise-%016" PRIx64, hash_string(0, path));
}

// By default everyone may read a pipe. The list holds for all its instances, and is set before any is listened on.
static DWORD admit_only(Arena *arena, HANDLE pipe, const char *user) {
  const char *rules = arena_printf(arena, "D:P(D;;GA;;;NU)(A;;GA;;;%s)", user);
  PSECURITY_DESCRIPTOR descriptor = NULL;
  bool is_set = ConvertStringSecurityDescriptorToSecurityDescriptorA(rules, SDDL_REVISION_1, &descriptor, NULL) &&
                SetKernelObjectSecurity(pipe, DACL_SECURITY_INFORMATION, descriptor);
  DWORD error = is_set ? 0 : GetLastError();
  LocalFree(descriptor);
  return error;
}

const char *private_pipe_bind(Arena *arena, uv_pipe_t *pipe, const char *name) {
  const char *user = user_of(arena, GetCurrentProcessId());
  if (!user) return "its owner is not known";
  uv_os_fd_t handle = NULL;
  int error = uv_pipe_bind(pipe, name);
  if (error == UV_EADDRINUSE) return "a daemon is already running there";
  if (!error) error = uv_fileno((uv_handle_t *)pipe, &handle);
  if (!error) error = uv_translate_sys_error((int)admit_only(arena, handle, user));
  return error ? uv_strerror(error) : NULL;
}

bool private_pipe_peer_is_us(const uv_pipe_t *pipe) {
  uv_os_fd_t handle = NULL;
  ULONG client = 0, server = 0;
  if (uv_fileno((const uv_handle_t *)pipe, &handle) != 0 || !GetNamedPipeClientProcessId(handle, &client) ||
      !GetNamedPipeServerProcessId(handle, &server))
    return false;
  Arena *arena = arena_create();
  const char *one = user_of(arena, client), *other = user_of(arena, server);
  bool is_same = one && other && strcmp(one, other) == 0;
  arena_destroy(arena);
  return is_same;
}
#endif
