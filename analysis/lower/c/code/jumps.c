// A jump forward leaves a region that ends at its target:   a; goto x; b; x: c;   is   BLOCK{ a; LEAVE; b } c
// The regions of one block's labels all start with the block, so they nest. A switch is the same, with a test for each
// case at the very start. A jump backward to a label of an enclosing block repeats a loop that starts at the label.
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"

enum { MAX_REGIONS = 400 };

const Code *lower_goto(Env *env, const Node *node) {
  const Code *target = map_get(&env->body->labels, map_key(text_of(env, field_of(node, "label"))));
  if (target) return region_leave(env, target);
  return value_opaque(env, span_of(env, node), (ValueList){0}, "this `goto` enters a block or overlaps another jump")
      .code;
}

static void set_label(Env *env, const Node *statement, const Code *block) {
  map_put(env->arena, &env->body->labels, map_key(text_of(env, statement)), block);
}

static void end_region(Env *env, Code *region, CodeList *steps) {
  const Code *closed = step_close(region, code_after(env, *steps, NULL));
  *steps = (CodeList){0};
  emit(env, steps, closed);
}

static bool is_jumped_to(const Env *env, const Node *label, uint32_t first, uint32_t end) {
  const Token *tokens = env->source->tokens;
  const char *jump = intern(env, "goto"), *name = text_of(env, label);
  for (uint32_t i = first; i + 1 < end; i++) {
    if (tokens[i].text == jump && tokens[i + 1].text == name) return true;
  }
  return false;
}

// The last statement from `label` on that jumps back to it; NULL if none does, or if another label lies between.
static const Node *last_jump_back(const Env *env, const Node *label, const Node *end) {
  const Node *last = NULL;
  for (const Node *node = label; node != end; node = node->next) {
    if (node != label && kind_of(env, node) == NODE_labeled_statement) break;
    if (is_jumped_to(env, label, node->first, node->end)) last = node;
  }
  return last;
}

static void lower_repeated(Env *env, const Node *label, const Node *last, CodeList *steps) {
  Code *whole = region_open(env), *trip = region_open(env);
  CodeList body = {0};
  set_label(env, label, trip);
  for (const Node *node = label; node != last->next; node = node->next) {
    if (node->named) lower_statement(env, node, &body);
  }
  set_label(env, label, NULL);
  emit(env, &body, step_leave(env->arena, whole));
  const Code *loop = step_loop(env->arena, span_of(env, label), step_close(trip, code_after(env, body, NULL)));
  emit(env, steps, step_close(whole, loop));
}

// A jump to a later label of the same block leaves the variables that were declared before it alive.
static void settle_labels(Env *env, const Node *first, const Node *end) {
  for (const Node *node = first; node != end; node = node->next) {
    const Code *region =
        kind_of(env, node) == NODE_labeled_statement ? map_get(&env->body->labels, map_key(text_of(env, node))) : NULL;
    if (region) region_settle(env, region);
  }
}

static bool ends_in_return(CodeList steps) {
  const Code *last = steps.count ? VEC_LAST(steps) : NULL;
  while (last && last->kind == CODE_SEQUENCE && last->operand_count) last = last->operands[last->operand_count - 1];
  return last && last->kind == CODE_RETURN;
}

void lower_statements(Env *env, const Node *first, const Node *end, CodeList *steps) {
  uint32_t regions = 0;
  for (const Node *node = first; node != end; node = node->next) {
    if (kind_of(env, node) == NODE_labeled_statement && regions++ < MAX_REGIONS) set_label(env, node, region_open(env));
  }
  CodeList own = {0};
  uint32_t depth = scope_depth(env);
  // Without a label, nothing after a return runs. A case may still use what is declared there.
  for (const Node *node = first; node != end && (regions || env->break_target || !ends_in_return(own));
       node = node->next) {
    const Node *last = NULL;
    if (kind_of(env, node) == NODE_labeled_statement) {
      Code *region = map_get(&env->body->labels, map_key(text_of(env, node)));
      if (region && !region->operands[0]) end_region(env, region, &own);
      set_label(env, node, NULL);
      last = last_jump_back(env, node, end);
    }
    if (last)
      lower_repeated(env, node, last, &own);
    else if (node->named)
      lower_statement(env, node, &own);
    if (last) node = last;
    if (regions && scope_depth(env) > depth) settle_labels(env, node->next, end);
    depth = scope_depth(env);
  }
  emit(env, steps, code_after(env, own, NULL));
}

static const Node *case_statements(const Env *env, const Node *node) {
  const Node *child = node->child;
  while (child && (child->named || !starts_with(env, child, ":"))) child = child->next;
  return child;
}

static const Code *case_test(Env *env, Value selector, const Node *node) {
  const Node *value = field_of(node, "value");
  if (!has_token(env, value, "..."))
    return code_binary(env->arena, OP_EQUAL, SCALAR_BOOL, selector.code, lower_constant(env, value, selector.type));
  // GNU's case 1 ... 4:
  const Code *low = lower_constant(env, field_of(value, "left"), selector.type),
             *high = lower_constant(env, field_of(value, "right"), selector.type);
  return code_if(env, code_binary(env->arena, OP_LESS_EQUAL, SCALAR_BOOL, low, selector.code),
                 code_binary(env->arena, OP_LESS_EQUAL, SCALAR_BOOL, selector.code, high),
                 code_integer(env->arena, SCALAR_BOOL, false), selector.span);
}

static bool holds_case(const Env *env, const Node *node) {
  EACH_NAMED(child, node) {
    NodeKind kind = kind_of(env, child);
    if (kind == NODE_case_statement || (kind != NODE_switch_statement && holds_case(env, child))) return true;
  }
  return false;
}

static bool has_nested_case(const Env *env, const Node *body) {
  EACH_NAMED(node, body) {
    if (kind_of(env, node) != NODE_switch_statement && holds_case(env, node)) return true;
  }
  return false;
}

typedef VEC(Code *) Regions;

// The tests at the start of a switch, and a region for each case that they leave. Without a default they leave `whole`.
static Regions dispatch(Env *env, Value selector, const Node *body, const Code *whole, CodeList *steps) {
  Regions regions = {0};
  const Code *default_case = whole;
  EACH_NAMED(node, body) {
    if (kind_of(env, node) != NODE_case_statement) {
      // Variables may be declared before the first case, where nothing runs.
      if (regions.count == 0 && kind_of(env, node) == NODE_declaration) lower_statement(env, node, steps);
      continue;
    }
    VEC_PUSH(env->arena, regions, region_open(env));
    const Code *enter = step_leave(env->arena, VEC_LAST(regions));
    if (field_of(node, "value"))
      emit(env, steps, code_if(env, case_test(env, selector, node), enter, step_nothing(env->arena), selector.span));
    else
      default_case = VEC_LAST(regions);
  }
  emit(env, steps, step_leave(env->arena, default_case));
  return regions;
}

static const char *refuse_switch(const Env *env, const Node *body) {
  if (named_count(body) > MAX_REGIONS) return "this switch has more than 400 cases";
  return has_nested_case(env, body) ? "this switch has a `case` inside a nested block" : NULL;
}

void lower_switch(Env *env, Value selector, const Node *body, CodeList *steps) {
  selector = convert_to_number(env, selector);
  selector = convert(env, selector, type_promoted(env, selector.type));
  selector.code = hold(env, steps, full_expression(env, selector.code));
  const char *refusal = refuse_switch(env, body);
  if (refusal) {
    emit(env, steps, value_opaque(env, selector.span, named_variables(env, body), "%s", refusal).code);
    return;
  }
  Code *whole = region_open(env);
  CodeList own = {0};
  Regions regions = dispatch(env, selector, body, whole, &own);
  env->break_target = whole;
  uint32_t depth = scope_depth(env);
  uint32_t next = 0;
  EACH_NAMED(node, body) {
    if (kind_of(env, node) == NODE_case_statement && next < regions.count) {
      end_region(env, regions.items[next++], &own);
      lower_statements(env, case_statements(env, node), NULL, &own);
    } else if (next || kind_of(env, node) != NODE_declaration) {
      lower_statement(env, node, &own);
    }
  }
  scope_close(env, depth, &own);
  emit(env, steps, step_close(whole, code_after(env, own, NULL)));
}
