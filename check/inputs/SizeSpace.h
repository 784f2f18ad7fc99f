// The sizes that a kernel takes, and how to get from wishes to one of them.
#pragma once

#include "check/inputs/Growth.h"

namespace bittrue {

class SizeSpace {
public:
  /// The probe must outlive it.
  SizeSpace(SizeProbe &probe, Growths growths);

  /// A size for the pivot of each way. Of a way that another needs it is the
  /// least size, and 0 leaves it just large enough.
  using Wishes = std::vector<int64_t>;
  /// `size` for each way that none needs.
  Wishes alike(int64_t size) const;
  Wishes wishesOf(const Sizes &sizes) const;

  /// What the wishes come to by the growths alone, of which the kernel was not
  /// asked.
  Sizes predict(const Wishes &wishes) const;
  /// Sizes that the kernel takes, with each wish rounded up to its period.
  std::optional<Sizes> fit(Wishes wishes) const;

  /// Whether the way moves a dynamic size, and not only values.
  bool movesAxes(const Growth &way) const;

  SizeProbe &probe;
  const Sizes base;
  const std::vector<Growth> ways;

private:
  /// What a size comes to when several ways need it.
  enum class Rule { Largest, Sum, Product };
  Sizes predict(const Wishes &wishes, Rule rule) const;
  std::optional<Sizes> loosen(const Sizes &sizes) const;
  Sizes tighten(Sizes sizes) const;

  bool isShared = false, isLinear = true;
};

} // namespace bittrue
