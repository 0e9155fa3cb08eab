// Meshes. A mesh is an unknown whose sets of elements have fields as members. Where an element lies in those fields,
// and which elements surround it, comes from the mesh's data.
#include "analysis/lower/taichi/compiler.h"

static const char set_names[] = "verts edges faces cells";

bool ti_is_mesh_set(Value value) {
  const char *dot = value.kind == VALUE_UNKNOWN && value.unknown->parent ? strrchr(value.unknown->name, '.') : NULL;
  return dot && is_one_of(dot + 1, set_names);
}

// Each iteration has an element of its own.
Value ti_mesh_element(Evaluator *self, Value set, Value index) {
  Value position = py_apply(self, set.unknown->name, SCALAR_I32, index, PY_ABSENT);
  return PY_ITEMS(self, VALUE_ELEMENT, set, ti_stand_in(self, position, index));
}

Value ti_mesh_neighbour(Evaluator *self, Value neighbours, Value position) {
  const Value *parts = neighbours.items->values.items;
  const char *relation = arena_printf(self->arena, "%s[]", parts[0].unknown->name);
  return PY_ITEMS(self, VALUE_ELEMENT, parts[0], py_apply(self, relation, SCALAR_I32, parts[1], position));
}

Value ti_mesh_member(Evaluator *self, Value object, const char *name) {
  UnknownValue *set = object.items->values.items[0].unknown;
  Value *index = &object.items->values.items[1];
  if (object.kind == VALUE_ELEMENT && strcmp(name, "__index__") == 0) return *index;
  if (!self->kernel) return PY_ABSENT;
  if (object.kind == VALUE_NEIGHBOURS) {
    const char *count = arena_printf(self->arena, "%s.size", set->name);
    return strcmp(name, "size") == 0 ? py_apply(self, count, SCALAR_I32, *index, PY_ABSENT) : PY_ABSENT;
  }
  if (is_one_of(name, "id ptr")) return *index;
  bool is_set = is_one_of(name, set_names);
  Value member = py_unknown_member(self, is_set ? set->parent : set, arena_printf(self->arena, ".%s", name));
  if (is_set) return ti_is_mesh_set(member) ? PY_ITEMS(self, VALUE_NEIGHBOURS, member, *index) : PY_ABSENT;
  if (member.kind != VALUE_ARRAY && member.kind != VALUE_UNKNOWN) return PY_ABSENT;
  return ti_element(self, member, (ValueVector){index, 1, 1}, NULL);
}

// `mesh.verts.place({"x": ti.math.vec3})`
void ti_mesh_place(Evaluator *self, UnknownValue *set, const Call *call) {
  Value members = py_argument(call, 1, "members");
  for (uint32_t i = 0; members.kind == VALUE_DICTIONARY && i < members.items->keys.count; i++) {
    Value key = members.items->keys.items[i];
    Type *type = ti_as_type(self, members.items->values.items[i]);
    if (key.kind != VALUE_STRING || !type || type->kind >= TYPE_ARRAY) continue;
    Array *array = ti_array(self, ARRAY_FIELD, type);
    array->identity = (UnknownValue){.name = arena_printf(self->arena, "%s.%s", set->name, key.text), .is_named = true};
    array->shape = PY_ITEMS(self, VALUE_LIST, py_unknown_member(self, set, ".size"));
    array->dimensions = 1;
    py_name(self, &set->members, key.text)->value = ti_array_value(array);
  }
}
