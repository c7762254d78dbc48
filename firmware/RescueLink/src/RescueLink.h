// The microcontroller's end of the link to the Raspberry Pi. docs/link.md describes both ends.
//
// The sketch reads its own sensors and hands each new reading to a `set` function, which notes
// the time. It asks the other functions what to do. Call none of them from an interrupt.
#pragma once

#include <Arduino.h>

#include "RescueFrames.h"

class RescueLink {
 public:
  enum Side : uint8_t { NO_KIT, LEFT_CHUTE, RIGHT_CHUTE };
  enum Verdict : int8_t { FAKE = -2, UNREAD = -1, UNHARMED = 0, STABLE = 1, HARMED = 2 };

  explicit RescueLink(Stream& port) : port_(port) {}

  // Reads the Pi's orders, and sends the readings when they are due. Call it in every `loop`.
  void update();

  // The encoders of motor ports 1 to 4. A positive `wheelSpeed` must make its count go up.
  void setWheelCounts(int32_t port1, int32_t port2, int32_t port3 = 0, int32_t port4 = 0);
  // `channel` is 0 to 7. Give INFINITY if nothing is in range. NAN is ignored, here and below.
  void setRange(uint8_t channel, float metres);
  // Roll grows as the left side rises, pitch as the nose goes down, and yaw in a left turn.
  void setAttitude(float rollRad, float pitchRad, float yawRad);
  // Each is a share of the sensor's full scale, from 0 to 1.
  void setFloor(float red, float green, float blue, float clear);
  void setFloor(float brightness) { setFloor(brightness, brightness, brightness, brightness); }
  void setSwitch(bool isClosed);
  void setBattery(float volts);
  // What camera module 0 or 1 has seen in one picture. The last four are from 0 to 1: x from the
  // left, y from the top, and the size as a share of the width. Size 0 means that it does not say.
  void setVictim(uint8_t camera, Verdict verdict, bool isTarget = false, float confidence = 1,
                 float x = 0, float y = 0, float size = 0);

  // Whether orders have come in the last 0.25 s. Without them, the wheels and the light are off.
  bool isConnected() const;
  // In encoder counts a second, for motor port 1 to 4. At 0, brake.
  float wheelSpeed(uint8_t port) const;
  bool light() const { return isConnected() && light_; }
  // Names a chute once for each kit. Drop one kit there, and then call `kitDropped`.
  Side takeKitDrop();
  void kitDropped();

 private:
  static const uint8_t WHEELS = 4, RANGES = 8, CAMERAS = 2;

  template <typename Value, uint8_t COUNT>
  struct Reading {
    Value values[COUNT] = {};
    uint32_t takenMs = 0;
    bool isSet = false;

    Value* renew();
    void write(rescue_frames::Writer& frame, uint32_t nowMs) const;
  };

  void obey(uint8_t bodyBytes);
  void report(uint32_t nowMs);

  Stream& port_;
  rescue_frames::Reader reader_;
  uint8_t session_ = 0;     // 0 until the Pi has said hello
  uint32_t piAheadMs_ = 0;  // the Pi's clock, less ours
  uint32_t orderedMs_ = 0, reportedMs_ = 0;
  bool hasOrders_ = false;

  float speeds_[WHEELS] = {};
  bool light_ = false;
  Side side_ = NO_KIT;
  uint8_t kitsOrdered_ = 0, kitsDropped_ = 0;  // in this session
  bool isDropping_ = false, dropIsOfThisSession_ = false;

  Reading<int32_t, WHEELS> counts_;
  Reading<uint16_t, 1> rangesMm_[RANGES];
  Reading<int16_t, 3> attitude_;
  Reading<uint16_t, 4> floor_;
  Reading<uint8_t, 1> switch_;
  Reading<uint16_t, 1> batteryMv_;
  Reading<uint8_t, 6> victims_[CAMERAS];
};
