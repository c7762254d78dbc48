#include "RescueLink.h"

#include <math.h>
#include <string.h>

namespace {

const uint8_t LINK_VERSION = 1;
const uint8_t READINGS = 1, HELLO = 2, ORDERS = 3;
const uint8_t READINGS_BYTES = 101, HELLO_BYTES = 7, ORDERS_BYTES = 26;
const uint32_t REPORT_PERIOD_MS = 25, SILENCE_MS = 250;
const uint16_t MOST = 0xFFFF;  // as an age it means no reading, and as a range nothing in range
const float TURN_RAD = 6.2831853f;

uint16_t rounded(float value, uint16_t most) {
  return value >= most ? most : value > 0 ? uint16_t(value + 0.5f) : 0;
}

// In 65536ths of a turn.
int16_t angle(float radians) {
  return int16_t(lround(fmod(radians, TURN_RAD) * (65536 / TURN_RAD)));
}

}  // namespace

template <typename Value, uint8_t COUNT>
Value* RescueLink::Reading<Value, COUNT>::renew() {
  takenMs = millis();
  isSet = true;
  return values;
}

template <typename Value, uint8_t COUNT>
void RescueLink::Reading<Value, COUNT>::write(rescue_frames::Writer& frame, uint32_t nowMs) const {
  uint32_t ageMs = nowMs - takenMs;
  frame.put(isSet && ageMs < MOST ? ageMs : MOST, 2);
  for (Value value : values) frame.put(uint32_t(value), sizeof value);
}

void RescueLink::update() {
  for (int waiting = port_.available(); waiting > 0; waiting--) {
    if (uint8_t bodyBytes = reader_.feed(uint8_t(port_.read()))) obey(bodyBytes);
  }
  uint32_t nowMs = millis();
  if (nowMs - reportedMs_ >= REPORT_PERIOD_MS) report(nowMs);
}

void RescueLink::obey(uint8_t bodyBytes) {
  if (bodyBytes < HELLO_BYTES || reader_.take(1) != LINK_VERSION) return;
  uint8_t type = uint8_t(reader_.take(1)), session = uint8_t(reader_.take(1));
  uint32_t nowMs = millis(), piMs = reader_.take(4);
  if (type == HELLO && bodyBytes == HELLO_BYTES && session != session_) {
    session_ = session;
    piAheadMs_ = piMs - nowMs;
    kitsOrdered_ = kitsDropped_ = 0;
    hasOrders_ = dropIsOfThisSession_ = false;
  } else if (type == ORDERS && bodyBytes == ORDERS_BYTES && session && session == session_) {
    piAheadMs_ = piMs - nowMs;
    orderedMs_ = nowMs;
    hasOrders_ = true;
    for (float& speed : speeds_) {
      uint32_t bits = reader_.take(4);
      memcpy(&speed, &bits, sizeof speed);
      if (!isfinite(speed)) speed = 0;
    }
    light_ = reader_.take(1);
    kitsOrdered_ = uint8_t(reader_.take(1));
    side_ = reader_.take(1) == LEFT_CHUTE ? LEFT_CHUTE : RIGHT_CHUTE;
  }
}

void RescueLink::report(uint32_t nowMs) {
  uint8_t buffer[READINGS_BYTES + rescue_frames::WRAPPING_BYTES];
  rescue_frames::Writer frame(buffer);
  frame.put(LINK_VERSION, 1);
  frame.put(READINGS, 1);
  frame.put(session_, 1);
  frame.put(nowMs + piAheadMs_, 4);
  frame.put(nowMs, 2);
  frame.put(kitsDropped_, 1);
  counts_.write(frame, nowMs);
  for (const auto& range : rangesMm_) range.write(frame, nowMs);
  attitude_.write(frame, nowMs);
  floor_.write(frame, nowMs);
  switch_.write(frame, nowMs);
  batteryMv_.write(frame, nowMs);
  for (const auto& victim : victims_) victim.write(frame, nowMs);
  port_.write(buffer, frame.finish());
  reportedMs_ = nowMs;
}

void RescueLink::setWheelCounts(int32_t port1, int32_t port2, int32_t port3, int32_t port4) {
  const int32_t counts[] = {port1, port2, port3, port4};
  memcpy(counts_.renew(), counts, sizeof counts);
}

void RescueLink::setRange(uint8_t channel, float metres) {
  if (channel < RANGES && !isnan(metres)) *rangesMm_[channel].renew() = rounded(metres * 1000, MOST);
}

void RescueLink::setAttitude(float rollRad, float pitchRad, float yawRad) {
  if (!isfinite(rollRad + pitchRad + yawRad)) return;
  const int16_t angles[] = {angle(rollRad), angle(pitchRad), angle(yawRad)};
  memcpy(attitude_.renew(), angles, sizeof angles);
}

void RescueLink::setFloor(float red, float green, float blue, float clear) {
  if (isnan(red + green + blue + clear)) return;
  const float shares[] = {red, green, blue, clear};
  uint16_t* values = floor_.renew();
  for (float share : shares) *values++ = rounded(share * MOST, MOST);
}

void RescueLink::setSwitch(bool isClosed) { *switch_.renew() = isClosed; }

void RescueLink::setBattery(float volts) {
  if (!isnan(volts)) *batteryMv_.renew() = rounded(volts * 1000, MOST);
}

void RescueLink::setVictim(uint8_t camera, Verdict verdict, bool isTarget, float confidence,
                           float x, float y, float size) {
  if (camera >= CAMERAS) return;
  const float shares[] = {confidence, x, y, size};
  uint8_t* values = victims_[camera].renew();
  *values++ = uint8_t(verdict);
  *values++ = isTarget;
  for (float share : shares) *values++ = uint8_t(rounded(share * 255, 255));
}

bool RescueLink::isConnected() const {
  return hasOrders_ && uint32_t(millis()) - orderedMs_ < SILENCE_MS;
}

float RescueLink::wheelSpeed(uint8_t port) const {
  return isConnected() && port >= 1 && port <= WHEELS ? speeds_[port - 1] : 0;
}

// The Pi repeats how many kits it has ordered, so a repeated or lost frame changes nothing.
RescueLink::Side RescueLink::takeKitDrop() {
  if (isDropping_ || !isConnected() || kitsOrdered_ != uint8_t(kitsDropped_ + 1)) return NO_KIT;
  isDropping_ = dropIsOfThisSession_ = true;
  return side_;
}

void RescueLink::kitDropped() {
  if (dropIsOfThisSession_) kitsDropped_++;
  isDropping_ = dropIsOfThisSession_ = false;
}
