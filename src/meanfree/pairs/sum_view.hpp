#pragma once

#include "meanfree/pairs/cloud_view.hpp"
#include "meanfree/pairs/list.hpp"
#include "meanfree/pairs/pair.hpp"

namespace meanfree::pairs {

/// What a kernel holds to sum a law over a list.
template <class On, class Real, class AnyLaw, class Take>
struct SumView {
  SumView(const List<Real>& list, const AnyLaw& law, const Take& take)
      : owned(list.centres.owned),
        points(list.centres.points),
        own_places(list.centres.places),
        other_places(list.others.places),
        own_values(list.centres.values),
        other_values(list.others.values),
        spans(list.spans),
        near(list.near),
        unit(static_cast<Real>(unit_of<Real>(list.centres.frame))),
        limit(static_cast<Real>(std::pow(list.centres.frame.reach.cutoff / unit, 2))),
        law(law),
        take(take) {}

  template <class Value>
  MEANFREE_INLINE Pair<Value, AnyLaw> new_pair() const {
    auto pair = Pair<Value, AnyLaw>();
    pair.unit = Value(unit);
    pair.per_area = Value(1 / (unit * unit));
    return pair;
  }

  Index owned;
  View<On, const Members<std::int32_t>> points;
  View<On, const Places<Real>> own_places;
  View<On, const Places<Real>> other_places;
  View<On, const Members<Real>> own_values;
  View<On, const Members<Real>> other_values;
  View<On, const Span> spans;
  View<On, const std::int32_t> near;
  Real unit;
  Real limit;
  AnyLaw law;
  Take take;
};

}  // namespace meanfree::pairs
