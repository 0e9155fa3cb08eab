#include "analysis/report.h"

const char *verdict_name(Verdict verdict) { return (const char *[]){"unknown", "yes", "conditional", "no"}[verdict]; }
const char *severity_name(Severity severity) { return (const char *[]){"note", "warning", "error"}[severity]; }
const char *launch_origin_name(LaunchOrigin origin) { return (const char *[]){"source", "option", "assumed"}[origin]; }
