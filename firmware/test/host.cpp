// Offers RescueLink as plain C functions, which the Python tests call.
#include <string.h>

#include <new>

#include "RescueLink.h"

namespace {

struct Port : Stream {
  const uint8_t* received;
  int waiting;
  uint8_t* sent;
  size_t sentBytes;

  int available() override { return waiting; }
  int read() override { return waiting--, *received++; }
  size_t write(const uint8_t* bytes, size_t count) override {
    memcpy(sent, bytes, count);
    return sentBytes = count;
  }
} port;

RescueLink rescue(port);
uint32_t nowMs;

}  // namespace

unsigned long millis() { return nowMs; }

extern "C" {

void restart() { new (&rescue) RescueLink(port); }
void set_time(uint32_t ms) { nowMs = ms; }

int update(const uint8_t* received, int count, uint8_t* sent) {
  port.received = received;
  port.waiting = count;
  port.sent = sent;
  port.sentBytes = 0;
  rescue.update();
  return int(port.sentBytes);
}

void set_wheel_counts(int a, int b, int c, int d) { rescue.setWheelCounts(a, b, c, d); }
void set_range(uint8_t channel, float metres) { rescue.setRange(channel, metres); }
void set_attitude(float roll, float pitch, float yaw) { rescue.setAttitude(roll, pitch, yaw); }
void set_floor(float r, float g, float b, float clear) { rescue.setFloor(r, g, b, clear); }
void set_switch(bool isClosed) { rescue.setSwitch(isClosed); }
void set_battery(float volts) { rescue.setBattery(volts); }
void set_victim(uint8_t camera, int kits, bool isTarget, float sure, float x, float y, float size) {
  rescue.setVictim(camera, RescueLink::Verdict(kits), isTarget, sure, x, y, size);
}
float wheel_speed(uint8_t motorPort) { return rescue.wheelSpeed(motorPort); }
int light() { return rescue.light(); }
int take_kit_drop() { return rescue.takeKitDrop(); }
void kit_dropped() { rescue.kitDropped(); }
}
