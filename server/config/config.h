// config.h: lanewise.toml, and finding the one that governs a file.
// Memory:    configurations live as long as the ConfigFinder.
// Threads:   any.
// Bad input: a broken file says nothing, and leaves a line that names the file, the line and the cause.
#pragma once
#include "server/config/settings.h"

typedef struct {
  const char *name, *file; // patterns; `file` may be NULL
  LaunchOverride launch;
} KernelConfig;

typedef VEC(KernelConfig) KernelConfigList;

typedef struct {
  const char *path, *folder; // NULL where there is no file
  Settings settings;
  StringList excludes;
  KernelConfigList kernels;
} Config;

bool config_excludes(const Config *config, const char *path);
// Adds what the configuration says about the launch of one kernel, defined in `path`.
void config_launch(Arena *arena, const Config *config, const char *kernel, const char *path, LaunchOverride *launch);

typedef struct {
  const char *path; // this one governs every file; NULL to search
  bool isolated;    // none does
} ConfigChoice;

typedef struct ConfigFinder ConfigFinder;
ConfigFinder *config_finder_create(ConfigChoice choice);
void config_finder_destroy(ConfigFinder *finder);
// The nearest one in the file's folder or above. Never NULL.
const Config *config_for(ConfigFinder *finder, const char *path);
// About the files read so far. Not while another thread uses the finder.
StringList config_errors(const ConfigFinder *finder);
