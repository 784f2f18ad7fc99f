#include "prove/terms/Sum.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {

Sum::Sum(std::vector<Term> terms, Int constant, Interval range)
    : constant(std::move(constant)), range(std::move(range)) {
  stepsTaken += terms.size() / 2;
  auto isBefore = [](const Term &a, const Term &b) {
    return a.monomial() < b.monomial();
  };
  if (!std::ranges::is_sorted(terms, isBefore))
    llvm::sort(terms, isBefore);
  for (Term &term : terms) {
    if (length && terms[length - 1].monomial() == term.monomial())
      terms[length - 1].factor = terms[length - 1].factor + term.factor;
    else
      terms[length++] = std::move(term);
    length -= terms[length - 1].factor == 0;
  }
  terms.resize(length);
  if (length == 0) {
    this->range = {this->constant, this->constant};
  } else if (length == 1) {
    single = std::move(terms.front());
  } else {
    list = new List;
    list->terms = std::move(terms);
    list->tidyLength = length;
    list->isTidy = true;
  }
}

AtomId Sum::atom() const {
  return length == 1 && constant == 0 && single.factor == 1 && !single.second
             ? single.first
             : 0;
}

Sum Sum::tidy() const {
  return !list || list->isTidy ? *this : Sum(terms().vec(), constant, range);
}

Sum Sum::within(const Interval &known) const {
  Sum sum = *this;
  sum.range = range.meet(known);
  return sum.range.low == sum.range.high ? sum.range.low : sum;
}

void Sum::append(llvm::ArrayRef<Term> more) {
  bool mayGrow = list && !list->isTidy;
  // A check for overflow makes the same addition twice.
  if (mayGrow &&
      llvm::ArrayRef(list->terms).drop_front(length).take_front(more.size()) ==
          more) {
    length += more.size();
    return;
  }
  llvm::IntrusiveRefCntPtr<List> old = list;
  if (!mayGrow || length < list->terms.size() ||
      more.data() == list->terms.data()) {
    llvm::ArrayRef<Term> own = terms();
    list = new List;
    list->terms.reserve(length + more.size());
    list->terms.assign(own.begin(), own.end());
    list->tidyLength = old ? old->tidyLength : 0;
    stepsTaken += length / 8;
  }
  length += more.size();
  stepsTaken += more.size() / 8;
  if (length > list->terms.capacity())
    list->terms.reserve(length + length / 2);
  llvm::append_range(list->terms, more);
  // Else `x + x` would double it without end.
  if (length > 2 * list->tidyLength + 512)
    *this = tidy();
}

Sum operator+(const Sum &a, const Sum &b) {
  const Sum &shorter = a.length < b.length ? a : b;
  Sum sum = a.length < b.length ? b : a;
  sum.constant = a.constant + b.constant;
  sum.range = a.range + b.range;
  if (shorter.length)
    sum.append(shorter.terms());
  return sum;
}

Sum operator-(const Sum &a, const Sum &b) {
  if (a.length == b.length &&
      (a.list ? a.list == b.list : a.single == b.single))
    return a.constant - b.constant;
  return a + -b;
}

Sum Sum::operator*(const Int &factor) const {
  if (factor == 1)
    return *this;
  if (factor == 0 || isConstant())
    return constant * factor;
  Sum product = *this;
  product.constant = constant * factor;
  product.range = range * factor;
  if (!list) {
    product.single.factor = single.factor * factor;
    return product;
  }
  std::vector<Term> scaled = terms();
  for (Term &term : scaled)
    term.factor = term.factor * factor;
  return {std::move(scaled), product.constant, product.range};
}

Sum Sum::over(const Int &divisor) const {
  if (divisor == 1)
    return *this;
  std::vector<Term> scaled = terms();
  for (Term &term : scaled)
    term.factor = term.factor / divisor;
  return {std::move(scaled),
          constant.floorOver(divisor),
          {range.low.floorOver(divisor), range.high.floorOver(divisor)}};
}

} // namespace bittrue::prove
