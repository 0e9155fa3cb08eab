// remedy.h: conditions on the unknowns that rule out a fault of an access, for the user to assert. NULL if none is
// found.
#pragma once
#include "analysis/model/model.h"

// Every address is aligned as the access needs.
const Term *remedy_for_alignment(Model *model, const Access *access);
// No address is past the end of its object.
const Term *remedy_for_overrun(Model *model, const Access *access);
