#include "server/check/causes.h"

#include "grammar/base/text.h"
#include "server/base/strings.h"

#include <math.h>
#include <stdlib.h>

typedef struct Entry {
  Issue issue;
  double *total;      // the weight of its cause in its instance
  struct Entry *kin;  // leads to the one that stands for its cause
  struct Entry *lead; // in that one
  IssueList members;  // likewise
} Entry;

static Span shown_at(const Issue *issue) {
  return issue->finding.call.file ? issue->finding.call : issue->finding.span;
}

// Where it is shown, and where it happens.
static uint64_t shown_key(const Issue *issue) {
  return hash_string(hash_mix(span_hash(shown_at(issue)), span_hash(issue->finding.span)), issue->finding.rule->id);
}

// A missing header, an unbounded size or a narrow index type mostly concerns every kernel of a file.
uint64_t cause_key(const Issue *issue) {
  const Finding *finding = &issue->finding;
  if (!finding->cause) return 0;
  bool is_of_file = !issue->kernel || is_one_of(finding->rule->id, "not-analysed bad-launch index-overflow");
  uint64_t scope = is_of_file ? hash_string(0, finding->span.file->path) : span_hash(issue->kernel->span);
  if (finding->is_widespread) scope = 0;
  return hash_string(hash_mix(hash_mix(scope, finding->cause), finding->severity), finding->rule->id);
}

static Entry *root_of(Entry *entry) {
  while (entry->kin != entry) entry = entry->kin = entry->kin->kin;
  return entry;
}

static bool outranks(const Entry *a, const Entry *b) {
  const Finding *x = &a->issue.finding, *y = &b->issue.finding;
  if (x->severity != y->severity) return x->severity > y->severity;
  if (!x->assertion != !y->assertion) return x->assertion;
  if (*a->total != *b->total) return *a->total > *b->total;
  if (x->weight != y->weight) return x->weight > y->weight;
  return span_compare(shown_at(&a->issue), shown_at(&b->issue)) == 0 &&
         access_waste(a->issue.access) > access_waste(b->issue.access);
}

static Entry *weigh(Arena *arena, IssueList findings) {
  Entry *entries = ARENA_ARRAY(arena, Entry, findings.count), *entry = entries;
  Map totals = {0};
  VEC_EACH (issue, findings) {
    uint64_t key = hash_mix(cause_key(issue) ? cause_key(issue) : shown_key(issue), map_key(issue->kernel));
    double *total = map_get(&totals, key);
    if (!total) map_put(arena, &totals, key, total = ARENA_NEW(arena, double));
    *total += issue->finding.weight;
    *entry = (Entry){.issue = *issue, .total = total, .kin = entry};
    entry++;
  }
  return entries;
}

// Each place keeps one finding of a rule, and takes its cause from that.
static Map best_by_place(Arena *arena, Entry *entries, uint32_t count) {
  Map best = {0};
  for (Entry *entry = entries; entry < entries + count; entry++) {
    const Entry *known = map_get(&best, shown_key(&entry->issue));
    if (!known || outranks(entry, known)) map_put(arena, &best, shown_key(&entry->issue), entry);
  }
  return best;
}

static void join(Arena *arena, Map *by_key, uint64_t key, Entry *entry) {
  Entry *known = map_get(by_key, key);
  if (known)
    root_of(entry)->kin = root_of(known);
  else
    map_put(arena, by_key, key, entry);
}

// Instances differ in their causes' keys, so they are joined through the places that they share. So is all that one
// call leads to.
static void join_causes(Arena *arena, Entry *entries, uint32_t count, const Map *best) {
  Map by_key = {0};
  for (Entry *entry = entries; entry < entries + count; entry++) {
    const Finding *finding = &entry->issue.finding;
    Entry *place = map_get(best, shown_key(&entry->issue));
    const KernelReport *own = entry->issue.kernel, *its = place->issue.kernel;
    bool is_other_instance = own && its && own != its && span_compare(own->span, its->span) == 0;
    if ((place != entry && !is_other_instance) || finding->severity != place->issue.finding.severity) continue;
    if (finding->cause) join(arena, &by_key, cause_key(&entry->issue), place);
    if (finding->call.file)
      join(arena, &by_key, hash_string(hash_mix(span_hash(finding->call), finding->severity), finding->rule->id),
           place);
  }
}

static Issue placed(Arena *arena, Issue issue) {
  Finding *finding = &issue.finding;
  issue.site = finding->span;
  if (finding->call.file) {
    RelatedList related = {0};
    VEC_PUSH(arena, related, (Related){issue.site, "the access"});
    VEC_EACH (each, finding->related) {
      if (span_compare(each->span, finding->call) != 0) VEC_PUSH(arena, related, *each);
    }
    finding->span = finding->call;
    finding->related = related;
  }
  issue.own_related = finding->related.count;
  return issue;
}

static void relate_others(Arena *arena, Issue *issue) {
  RelatedList *related = &issue->finding.related;
  const Issue *end = issue->others + issue->other_count;
  Map known = {0};
  VEC_DETACH(arena, *related);
  map_put(arena, &known, span_hash(issue->finding.span), issue);
  VEC_EACH (each, *related) map_put(arena, &known, span_hash(each->span), issue);
  for (const Issue *other = issue->others; other < end; other++) {
    VEC_PUSH(arena, *related,
             (Related){other->finding.span, arena_printf(arena, "same cause: %s", other->finding.message)});
    map_put(arena, &known, span_hash(other->finding.span), issue);
  }
  for (const Issue *other = issue->others; other < end; other++) {
    VEC_EACH (each, other->finding.related) {
      if (!map_get(&known, span_hash(each->span))) VEC_PUSH(arena, *related, *each);
      map_put(arena, &known, span_hash(each->span), issue);
    }
  }
}

static int compare_places(const void *left, const void *right) {
  const Finding *a = &((const Issue *)left)->finding, *b = &((const Issue *)right)->finding;
  int order = span_compare(a->span, b->span);
  return order ? order : strcmp(a->rule->id, b->rule->id);
}

static Issue issue_for(Arena *arena, Entry *root) {
  Issue issue = placed(arena, root->lead->issue);
  Finding *finding = &issue.finding;
  if (root->members.count) qsort(root->members.items, root->members.count, sizeof(Issue), compare_places);
  issue.others = root->members.items;
  issue.other_count = root->members.count;
  if (issue.other_count) relate_others(arena, &issue);
  finding->weight = *root->lead->total;
  if (round(100 * finding->weight) >= 1)
    finding->message = arena_printf(arena, "%s; %.0f%% of this kernel's %s traffic is wasted here", finding->message,
                                    fmin(round(100 * finding->weight), 99), issue.kernel->traffic);
  return issue;
}

IssueList causes_gather(Arena *arena, IssueList findings) {
  Arena *scratch = arena_create();
  Entry *entries = weigh(scratch, findings), *end = entries + findings.count;
  Map best = best_by_place(scratch, entries, findings.count);
  join_causes(scratch, entries, findings.count, &best);
  for (Entry *entry = entries; entry < end; entry++) {
    Entry *root = root_of(entry);
    if (map_get(&best, shown_key(&entry->issue)) == entry && (!root->lead || outranks(entry, root->lead)))
      root->lead = entry;
  }
  for (Entry *entry = entries; entry < end; entry++) {
    Entry *root = root_of(entry);
    if (map_get(&best, shown_key(&entry->issue)) == entry && entry != root->lead)
      VEC_PUSH(arena, root->members, placed(arena, entry->issue));
  }
  IssueList issues = {0};
  for (Entry *entry = entries; entry < end; entry++) {
    if (entry->lead) VEC_PUSH(arena, issues, issue_for(arena, entry));
  }
  if (issues.count) qsort(issues.items, issues.count, sizeof(Issue), compare_places);
  arena_destroy(scratch);
  return issues;
}

static int compare_ranks(const void *left, const void *right) {
  const Finding *a = &((const Issue *)left)->finding, *b = &((const Issue *)right)->finding;
  if (a->severity != b->severity) return a->severity > b->severity ? -1 : 1;
  if (!a->witness != !b->witness) return a->witness ? -1 : 1;
  return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight) : compare_places(left, right);
}

IssueList causes_ranked(Arena *arena, IssueList issues) {
  VEC_DETACH(arena, issues);
  if (issues.count) qsort(issues.items, issues.count, sizeof(Issue), compare_ranks);
  return issues;
}
