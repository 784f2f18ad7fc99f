// hls::stream as it behaves in C simulation: a queue with no bound, for code in
// which each producer runs to its end before its consumer starts.
#pragma once

#include <stddef.h>
#include <stdio.h>

// Code that was written for the vendor's header counts on these.
#ifndef BITTRUE_AP_LEAN
#include <array>
#include <cassert>
#include <cstring>
#include <iostream>
#include <limits>
#include <queue>
#include <sstream>
#include <stdint.h>
#include <stdlib.h>
#include <string>
#include <typeinfo>
#include <unordered_map>
#endif

/// Only bittrue's C-sim defines it. There a read waits for its item.
extern "C" [[gnu::weak, gnu::visibility("default")]] int
csim_use_stream(const void *stream, int use, const size_t *items, int depth);

namespace hls {

template <class Type, int Depth = 0>
class stream;

template <class Type>
class stream<Type, 0> {
public:
  using value_type = Type;

  stream() = default;
  stream(const char *name) { set_name(name); }
  stream(const stream &) = delete;
  stream &operator=(const stream &) = delete;

  ~stream() {
    if (tell(End))
      return;
    if (count)
      warn("still holds data when it is destroyed");
    delete[] slots;
  }

  void set_name(const char *text) { snprintf(name, sizeof name, "%s", text); }

  bool empty() const { return size() == 0; }
  bool full() const {
    tell(Poll);
    return false;
  }
  size_t size() const {
    tell(Poll);
    return count;
  }

  void write(const Type &value) {
    tell(Write);
    if (count == room)
      grow();
    slots[(head + count++) & (room - 1)] = value;
  }

  /// Hardware would wait on an empty stream; C-sim warns and reads a zero.
  Type read() {
    tell(Read);
    if (count) {
      size_t first = head;
      head = (head + 1) & (room - 1);
      --count;
      return slots[first];
    }
    warn("is read while empty");
    // `Type()` would leave an ap_int unset.
    static Type zero;
    return zero;
  }

  bool read_nb(Type &value) {
    if (empty())
      return false;
    value = read();
    return true;
  }

  bool write_nb(const Type &value) {
    tell(Poll);
    write(value);
    return true;
  }

  void read(Type &value) { value = read(); }
  void operator>>(Type &value) { value = read(); }
  void operator<<(const Type &value) { write(value); }

protected:
  int depth = 0;

private:
  enum Use { Read, Write, Poll, End };

  bool tell(Use use) const {
    return csim_use_stream && csim_use_stream(this, use, &count, depth);
  }

  void grow() {
    size_t larger = room ? 2 * room : 16;
    Type *moved = new Type[larger];
    for (size_t i = 0; i < count; ++i)
      moved[i] = slots[(head + i) & (room - 1)];
    delete[] slots;
    slots = moved;
    room = larger;
    head = 0;
  }

  void warn(const char *what) const {
    fprintf(stderr, "WARNING: hls::stream '%s' %s; the hardware may hang.\n",
            name, what);
  }

  /// A ring whose `room` is a power of two.
  Type *slots = nullptr;
  size_t room = 0;
  size_t head = 0;
  size_t count = 0;
  char name[64] = "unnamed";
};

/// The depth is no bound here.
template <class Type, int Depth>
class stream : public stream<Type, 0> {
public:
  stream(const char *name = "unnamed") : stream<Type, 0>(name) {
    this->depth = Depth;
  }
};

} // namespace hls
