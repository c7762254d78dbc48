#include "RescueFrames.h"

namespace rescue_frames {
namespace {

const uint32_t CRC_START = 0xFFFFFFFF;
const uint32_t CRC_POLYNOMIAL = 0xEDB88320;
const uint32_t CRC_OF_A_TRUE_FRAME = 0xDEBB20E3;  // what is left after a body and its own CRC

// Bit by bit, since a table would take half of an Uno's memory.
uint32_t addToCrc(uint32_t crc, uint8_t value) {
  crc ^= value;
  for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >> 1) ^ CRC_POLYNOMIAL : crc >> 1;
  return crc;
}

}  // namespace

Writer::Writer(uint8_t* buffer) : buffer_(buffer), crc_(CRC_START) { buffer_[0] = 0; }

void Writer::put(uint32_t value, uint8_t bytes) {
  for (; bytes; bytes--, value >>= 8) {
    crc_ = addToCrc(crc_, uint8_t(value));
    stuff(uint8_t(value));
  }
}

size_t Writer::finish() {
  put(~crc_, CRC_BYTES);
  stuff(0);
  buffer_[codeAt_] = 0;
  return length_;
}

// COBS: each zero is replaced by the distance to the next one.
void Writer::stuff(uint8_t value) {
  if (value) {
    buffer_[length_] = value;
  } else {
    buffer_[codeAt_] = uint8_t(length_ - codeAt_);
    codeAt_ = length_;
  }
  length_++;
}

uint8_t Reader::feed(uint8_t value) {
  if (value) {
    if (length_ < CAPACITY) buffer_[length_] = value;
    if (length_ <= CAPACITY) length_++;
    return 0;
  }
  uint8_t bodyBytes = length_ > 1 + CRC_BYTES && length_ <= CAPACITY ? unstuff() : 0;
  length_ = 0;
  takeAt_ = 1;
  return bodyBytes;
}

uint8_t Reader::unstuff() {
  uint32_t crc = CRC_START;
  uint16_t zeroAt = buffer_[0];
  for (uint8_t at = 1; at < length_; at++) {
    if (at == zeroAt) {
      zeroAt = uint16_t(zeroAt + buffer_[at]);
      buffer_[at] = 0;
    }
    crc = addToCrc(crc, buffer_[at]);
  }
  return zeroAt == length_ && crc == CRC_OF_A_TRUE_FRAME ? uint8_t(length_ - 1 - CRC_BYTES) : 0;
}

uint32_t Reader::take(uint8_t bytes) {
  uint32_t value = 0;
  for (uint8_t index = 0; index < bytes; index++) value |= uint32_t(buffer_[takeAt_++]) << 8 * index;
  return value;
}

}  // namespace rescue_frames
