// Frames on the wire: a body and its CRC-32, stuffed with COBS, between two zero bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace rescue_frames {

const uint8_t CRC_BYTES = 4;
const uint8_t WRAPPING_BYTES = CRC_BYTES + 3;  // and the two zeros, and COBS's one byte

// Builds one frame in the caller's buffer. Numbers go low byte first. It holds up to 250 bytes.
class Writer {
 public:
  explicit Writer(uint8_t* buffer);
  void put(uint32_t value, uint8_t bytes);
  size_t finish();  // returns the length of the frame

 private:
  void stuff(uint8_t value);

  uint8_t* buffer_;
  uint8_t length_ = 2;
  uint8_t codeAt_ = 1;
  uint32_t crc_;
};

// Finds frames in a stream of bytes. After any noise it is in step again at the next zero.
class Reader {
 public:
  // Returns the length of the body that this byte completes, or 0. `take` then reads that body.
  uint8_t feed(uint8_t value);
  uint32_t take(uint8_t bytes);

 private:
  uint8_t unstuff();

  static const uint8_t CAPACITY = 40;
  uint8_t buffer_[CAPACITY];
  uint8_t length_ = 0;  // more than CAPACITY once a frame is too long
  uint8_t takeAt_ = 0;
};

}  // namespace rescue_frames
