// The tree IR prints like a program: `store(&i, add.u32(load.u32(&i), 1))`. A node that something refers to, or that
// has several parents, gets a label where it first appears (`#1: hold.i32(...)`), so the text stays linear in size.
#include "analysis/ir/print.h"

enum { MAX_PRINTED_DEPTH = 200 };

typedef struct {
  Text *text;
  Arena *scratch;
  Map uses, labels, listed;
  uint32_t label_count;
  VEC(const Function *) functions;
} CodePrinter;

const char *scalar_name(Scalar type) {
  return (const char *[]){
      "void", "bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64", "ptr"}[type];
}

void constant_print(Text *text, Scalar type, int64_t value) {
  if (type == SCALAR_BOOL)
    text_add(text, value ? "true" : "false");
  else if (scalar_is_float(type))
    text_printf(text, "%g", scalar_to_double(value));
  else
    text_printf(text, "%lld", (long long)value);
}

static const char *kind_name(const Code *code) {
  static const char *const names[] = {[CODE_SYMBOL] = "symbol",
                                      [CODE_UNKNOWN] = "unknown",
                                      [CODE_OFFSET] = "offset",
                                      [CODE_HOLD] = "hold",
                                      [CODE_HELD] = "held",
                                      [CODE_VARIES] = "varies",
                                      [CODE_IS_PRIVATE] = "is_private",
                                      [CODE_ALLOCATE] = "allocate",
                                      [CODE_DECLARE] = "declare",
                                      [CODE_LOAD] = "load",
                                      [CODE_STORE] = "store",
                                      [CODE_COPY] = "copy",
                                      [CODE_FILL] = "fill",
                                      [CODE_READ] = "read",
                                      [CODE_ATOMIC] = "atomic",
                                      [CODE_IF] = "if",
                                      [CODE_BLOCK] = "block",
                                      [CODE_LOOP] = "loop",
                                      [CODE_LEAVE] = "leave",
                                      [CODE_CALL] = "call",
                                      [CODE_RETURN] = "return",
                                      [CODE_EXIT] = "exit",
                                      [CODE_TRAP] = "trap",
                                      [CODE_BARRIER] = "barrier",
                                      [CODE_PEEK] = "peek",
                                      [CODE_UPLOAD] = "upload",
                                      [CODE_CLUSTER_SIZE] = "cluster_size",
                                      [CODE_SHARED_POINTER] = "shared_pointer",
                                      [CODE_ASSUME] = "assume",
                                      [CODE_KERNEL_ARGUMENTS] = "kernel_arguments",
                                      [CODE_OPAQUE] = "opaque",
                                      [CODE_LAUNCH] = "launch"};
  if (code->kind == CODE_SYNC) return sync_name((Sync)code->value);
  return code->kind == CODE_OPERATE ? op_name(code->op) : names[code->kind];
}

static bool has_target(const Code *code) { return code->kind == CODE_HELD || code->kind == CODE_LEAVE; }

static void count_uses(CodePrinter *printer, const Code *body) {
  CodeList pending = {0};
  VEC_PUSH(printer->scratch, pending, body);
  while (pending.count) {
    const Code *code = pending.items[--pending.count];
    uint32_t uses = map_get_number(&printer->uses, map_key(code));
    map_put_number(printer->scratch, &printer->uses, map_key(code), uses + 1);
    if (has_target(code)) VEC_PUSH(printer->scratch, pending, code->target);
    for (uint32_t i = 0; !uses && i < code->operand_count; i++) VEC_PUSH(printer->scratch, pending, code->operands[i]);
  }
}

static uint32_t label_of(CodePrinter *printer, const void *key) {
  if (!map_get(&printer->labels, map_key(key)))
    map_put_number(printer->scratch, &printer->labels, map_key(key), ++printer->label_count);
  return map_get_number(&printer->labels, map_key(key));
}

static void print_variable(CodePrinter *printer, const Variable *variable) {
  if (variable->name)
    text_add(printer->text, variable->name);
  else
    text_printf(printer->text, "temporary#%u", label_of(printer, variable));
}

static void name_function(CodePrinter *printer, const Function *function) {
  text_printf(printer->text, "@%s", function->instance ? function->instance : function->name);
  if (!function->body || map_get(&printer->listed, map_key(function))) return;
  map_put(printer->scratch, &printer->listed, map_key(function), function);
  VEC_PUSH(printer->scratch, printer->functions, function);
}

static bool is_labelled(const CodePrinter *printer, const Code *code) {
  return code->operand_count && map_get_number(&printer->uses, map_key(code)) > 1;
}

static void print_node(CodePrinter *printer, const Code *code, int indent, int depth);

// Sequences within a sequence are spliced into it.
static void print_steps(CodePrinter *printer, const Code *sequence, int indent, int depth) {
  for (uint32_t i = 0; i < sequence->operand_count; i++) {
    const Code *step = sequence->operands[i];
    if (step->kind == CODE_SEQUENCE && !is_labelled(printer, step) && depth < MAX_PRINTED_DEPTH) {
      print_steps(printer, step, indent, depth + 1);
      continue;
    }
    text_printf(printer->text, "\n%*s", 2 * indent, "");
    print_node(printer, step, indent, depth + 1);
  }
}

static void print_sequence(CodePrinter *printer, const Code *code, int indent, int depth) {
  if (code->operand_count == 1) {
    print_node(printer, code->operands[0], indent, depth + 1);
    return;
  }
  text_add(printer->text, "{");
  size_t length = printer->text->length;
  print_steps(printer, code, indent + 1, depth);
  if (printer->text->length > length) text_printf(printer->text, "\n%*s", 2 * indent, "");
  text_add(printer->text, "}");
}

static void print_operation(CodePrinter *printer, const Code *code, int indent, int depth) {
  Text *text = printer->text;
  text_add(text, kind_name(code));
  if (code->type != SCALAR_VOID) text_printf(text, ".%s", scalar_name(code->type));
  if (code->text) text_printf(text, " \"%s\"", code->text);
  if (has_target(code)) text_printf(text, " #%u", label_of(printer, code->target));
  if (code->kind == CODE_DECLARE) {
    text_printf(text, " %lld B ", (long long)code->variable->size);
    print_variable(printer, code->variable);
  }
  for (uint32_t i = 0; i < code->operand_count; i++) {
    text_add(text, i ? ", " : "(");
    print_node(printer, code->operands[i], indent, depth + 1);
  }
  if (code->operand_count) text_add(text, ")");
}

static void print_node(CodePrinter *printer, const Code *code, int indent, int depth) {
  Text *text = printer->text;
  if (depth > MAX_PRINTED_DEPTH) {
    text_add(text, "...");
    return;
  }
  if (is_labelled(printer, code)) {
    bool is_printed = map_get(&printer->labels, map_key(code));
    text_printf(text, is_printed ? "#%u" : "#%u: ", label_of(printer, code));
    if (is_printed) return;
  }
  switch (code->kind) {
  case CODE_CONSTANT: constant_print(text, code->type, code->value); break;
  case CODE_ARGUMENT: text_printf(text, "$%lld", (long long)code->value); break;
  case CODE_FUNCTION: name_function(printer, code->function); break;
  case CODE_SEQUENCE: print_sequence(printer, code, indent, depth); break;
  case CODE_ADDRESS:
    text_add(text, "&");
    print_variable(printer, code->variable);
    break;
  default: print_operation(printer, code, indent, depth);
  }
}

static void print_definition(CodePrinter *printer, const Function *function) {
  Text *text = printer->text;
  text_add(text, function->is_kernel ? "kernel " : "function ");
  name_function(printer, function);
  text_add(text, "(");
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    const Parameter *parameter = &function->parameters.items[i];
    text_printf(text, "%s$%u%s%s: %s", i ? ", " : "", i, parameter->name ? " " : "",
                parameter->name ? parameter->name : "", scalar_name(parameter->type));
  }
  text_printf(text, ") -> %s ", scalar_name(function->result));
  printer->uses = printer->labels = (Map){0};
  printer->label_count = 0;
  if (function->body) {
    count_uses(printer, function->body);
    print_node(printer, function->body, 0, 0);
  }
  text_add(text, "\n");
}

void function_print(Text *text, const Function *function) {
  CodePrinter printer = {.text = text, .scratch = arena_create()};
  map_put(printer.scratch, &printer.listed, map_key(function), function);
  VEC_PUSH(printer.scratch, printer.functions, function);
  for (uint32_t i = 0; i < printer.functions.count; i++) print_definition(&printer, printer.functions.items[i]);
  arena_destroy(printer.scratch);
}
