// offers.h: the verified fixes of a document. They are found by a pass of their own, once the editor asks for actions.
#pragma once
#include "server/fix/fix.h"

typedef struct {
  const Issue *issue;
  Fix fix;
} Offer;

typedef VEC(Offer) OfferList;

bool results_may_have_offers(const Results *results);
// Slow, so never called on the loop. The offers live as long as the results, and change only the request's document.
OfferList offers_find(const CheckRequest *request, Results *results);
