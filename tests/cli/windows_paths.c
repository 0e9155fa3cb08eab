#include "grammar/base/vec.h"
#include "server/platform/windows_path.h"
#include "tests/support/test.h"

TEST(windows_paths_are_read_in_every_spelling) {
  static const char *const cases[][2] = {{"c:\\src\\a.cu", "/C:/src/a.cu"},
                                         {"/c:/src/a.cu", "/C:/src/a.cu"},
                                         {"\\\\?\\C:\\src", "/C:/src"},
                                         {"sub\\a.cu", "sub/a.cu"},
                                         {"\\top", "/D:/top"},
                                         {"d:a.cu", "a.cu"},
                                         {"E:a.cu", "/E:/a.cu"},
                                         {"\\\\host\\share\\a.cu", "/UNC:/host/share/a.cu"},
                                         {"\\\\?\\UNC\\host\\share", "/UNC:/host/share"},
                                         {"/UNC:/host/share", "/UNC:/host/share"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    CHECK_STRING(windows_path_read(arena, "/D:/work", cases[i][0]), cases[i][1]);
  CHECK_STRING(windows_path_read(arena, "/UNC:/host/share/work", "\\top"), "/UNC:/host/share/top");
}

TEST(windows_paths_are_written_with_their_volume_first) {
  CHECK_STRING(windows_path_write(arena, "/C:/src/a.cu"), "C:/src/a.cu");
  CHECK_STRING(windows_path_write(arena, "/C:"), "C:/");
  CHECK_STRING(windows_path_write(arena, "/UNC:/host/share/a.cu"), "//host/share/a.cu");
  CHECK_STRING(windows_paths_in(arena, "cannot read /C:/my files/a.cu: 1 / 2"), "cannot read C:/my files/a.cu: 1 / 2");
}
