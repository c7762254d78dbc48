// The little of Arduino that RescueLink uses, so that a PC's compiler can build it.
#pragma once

#include <stddef.h>
#include <stdint.h>

unsigned long millis();

class Stream {
 public:
  virtual int available() = 0;
  virtual int read() = 0;
  virtual size_t write(const uint8_t* bytes, size_t count) = 0;
};
