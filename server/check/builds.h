// builds.h: the settings under which a file is analysed: one set for each way in which the project compiles it.
// Private to check/.
#pragma once
#include "server/check/plan.h"

typedef VEC(Settings) SettingsList;

// At least one. What is wrong with the build's flags goes into the plan's results.
SettingsList builds_of(Plan *plan, const char *root);
// Whether a database has an entry for the file.
bool builds_compile(Plan *plan, const char *path);
// The headers that any of them forces on the file.
StringList builds_forced_includes(Plan *plan, const char *root);
// Call it last: warns of each database that has none of the files that it was asked about.
void builds_review(Plan *plan);
