// The attributes of a declaration, which the scan took out of its tokens.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

// Of `aligned` without a number.
enum { LARGEST_USEFUL_ALIGNMENT = 16 };

typedef struct {
  uint32_t first, last;
} Range;

enum { RANGES = 3 };

// Where they may stand: among the specifiers, apart from what a struct's definition holds, and around the declarator.
static void find_ranges(const Env *env, const Node *declaration, const Node *declarator, Range ranges[RANGES]) {
  const Node *specifier = field_of(declaration, "type"), *first_declarator = field_of(declaration, "declarator");
  uint32_t last = first_declarator ? first_declarator->first : declaration->end - 1;
  bool has_body = field_of(specifier, "body");
  if (kind_of(env, declarator) == NODE_init_declarator) declarator = inner_declarator(env, declarator);
  ranges[0] = (Range){declaration->first, has_body ? specifier->first : last};
  ranges[1] = has_body ? (Range){specifier->end, last} : (Range){1, 0};
  ranges[2] = declarator ? (Range){declarator->first, declarator->end} : (Range){1, 0};
}

const Attribute *declared_attribute(const Env *env, AttributeKind kind, const Node *declaration,
                                    const Node *declarator) {
  if (env->source->attributes.count == 0) return NULL;
  Range ranges[RANGES];
  find_ranges(env, declaration, declarator, ranges);
  const Attribute *found = NULL;
  for (int i = 0; i < RANGES && !found; i++) found = find_attribute(env, kind, ranges[i].first, ranges[i].last);
  return found;
}

int64_t attribute_number(Env *env, const Attribute *attribute, uint32_t index) {
  if (!attribute || index >= attribute->argument_count) return 0;
  Env *inner = env_new(env);
  inner->source = &attribute->arguments[index];
  const Node *node = unit_parse(env->lowerer->unit, inner->source);
  if (!node || node->broken) return 0;
  const Entity *argument = template_argument(inner, node);
  if (argument->kind == ENTITY_TYPE) return type_uncertain_part(argument->type) ? 0 : type_alignment(argument->type);
  bool is_number = argument->kind == ENTITY_CONSTANT && argument->code->kind == CODE_CONSTANT;
  return is_number && argument->code->value > 0 && argument->code->value <= INT32_MAX ? argument->code->value : 0;
}

uint32_t alignment_among(Env *env, uint32_t first, uint32_t last) {
  int64_t largest = 0;
  const Attribute *attribute = find_attribute(env, ATTRIBUTE_ALIGN, first, last);
  for (; attribute && attribute <= &VEC_LAST(env->source->attributes) && attribute->before <= last; attribute++) {
    if (attribute->kind != ATTRIBUTE_ALIGN) continue;
    int64_t asked = attribute->argument_count ? attribute_number(env, attribute, 0) : LARGEST_USEFUL_ALIGNMENT;
    if (asked > largest) largest = asked;
  }
  return (uint32_t)largest;
}

uint32_t declared_alignment(Env *env, const Node *declaration, const Node *declarator) {
  if (env->source->attributes.count == 0) return 0;
  Range ranges[RANGES];
  find_ranges(env, declaration, declarator, ranges);
  uint32_t largest = 0;
  for (int i = 0; i < RANGES; i++) {
    uint32_t asked = alignment_among(env, ranges[i].first, ranges[i].last);
    if (asked > largest) largest = asked;
  }
  return largest;
}
