// A whole Maze robot on an Arduino Uno, with no other library than Wire. robot.yaml, beside this
// file, describes it to the Pi. To use other parts, change the function that reads them.
// It has run only on a simulated Uno.
//
//   2 motors with encoders, on a driver that takes PWM and a direction
//   3 Sharp GP2Y0A41 range sensors, 1 reflective floor sensor and an MPU6050
//   a switch to ground, a light, and a servo that pushes kits to the left or to the right
#include <RescueLink.h>
#include <Wire.h>
#include <avr/wdt.h>

const uint8_t ENCODER_A_PINS[] = {2, 3}, ENCODER_B_PINS[] = {4, 12};
const uint8_t PWM_PINS[] = {5, 6}, BACKWARD_PINS[] = {7, 8};
const uint8_t RANGE_PINS[] = {A0, A1, A2}, FLOOR_PIN = A3;
const uint8_t SERVO_PIN = 9, SWITCH_PIN = 10;
const uint8_t LIGHT_PIN = 11;  // not 13, which blinks at each reset

const uint8_t STEP_MS = 20;
const float TOP_COUNTS_PER_S = 140 / 60.0 * 488;  // top_rpm and pulses_per_turn in robot.yaml
const float FRICTION = 0.1, KP = 0.3, KI = 4, MOST_INTEGRAL = 0.4;
const float RESPONSE_S = 0.07;  // how long a motor takes to answer
const uint16_t HOME_US = 1500, LEFT_US = 900, RIGHT_US = 2100, SWING_MS = 400;
const uint8_t MPU6050 = 0x68;
const float GYRO_UNIT_RAD_S = DEG_TO_RAD / 65.5;

RescueLink rescue(Serial);
volatile int32_t counts[2];

template <uint8_t WHEEL>
void countPulse() {
  counts[WHEEL] += digitalRead(ENCODER_B_PINS[WHEEL]) ? -1 : 1;
}

// Holds a wheel at the Pi's speed: a guess at the throttle, corrected by a PI controller.
// It compares the wheel with a model motor, since counting the wait as an error would overshoot.
void driveWheel(uint8_t wheel, int32_t count, float stepS) {
  static int32_t lastCounts[2];
  static float lastWanted[2], expected[2], integrals[2];
  float wanted = rescue.wheelSpeed(wheel + 1) / TOP_COUNTS_PER_S;
  float error = expected[wheel] - (count - lastCounts[wheel]) / stepS / TOP_COUNTS_PER_S;
  expected[wheel] += (lastWanted[wheel] - expected[wheel]) * min(stepS / RESPONSE_S, 1);
  float& integral = integrals[wheel];
  if (wanted * lastWanted[wheel] <= 0) error = integral = 0;
  integral += KI * error * stepS;
  integral = constrain(integral, -MOST_INTEGRAL, MOST_INTEGRAL);
  float throttle = wanted ? wanted + copysign(FRICTION, wanted) + KP * error + integral : 0;
  digitalWrite(BACKWARD_PINS[wheel], throttle < 0);
  analogWrite(PWM_PINS[wheel], min(fabs(throttle), 1) * 255);
  lastCounts[wheel] = count;
  lastWanted[wheel] = wanted;
}

void driveWheels(float stepS) {
  noInterrupts();  // a pulse could change a count while its four bytes are read
  int32_t left = counts[0], right = counts[1];
  interrupts();
  rescue.setWheelCounts(left, right);
  driveWheel(0, left, stepS);
  driveWheel(1, right, stepS);
}

void readRanges() {
  for (uint8_t channel = 0; channel < 3; channel++) {
    float volts = analogRead(RANGE_PINS[channel]) * (5 / 1023.0);
    rescue.setRange(channel, volts < 0.4 ? INFINITY : 0.125 / volts);  // it reaches about 0.3 m
  }
}

void setImuRegister(uint8_t address, uint8_t value) {
  Wire.beginTransmission(MPU6050);
  Wire.write(address);
  Wire.write(value);
  Wire.endTransmission();
}

// Roll and pitch come from gravity, and the yaw from adding up the gyro.
void readImu(float stepS) {
  const uint8_t BIAS_SAMPLES = 50;  // the robot must stand still for its first second
  static uint8_t samples;
  static float biasRadS, rollRad, pitchRad, yawRad;
  int16_t raw[7];  // acceleration x, y and z, temperature, and turn rate x, y and z
  if (Wire.requestFrom(MPU6050, uint8_t(14), 0x3B, 1, true) != 14) return;
  for (int16_t& value : raw) {
    value = Wire.read() << 8;
    value |= Wire.read();
  }
  float rateRadS = raw[6] * GYRO_UNIT_RAD_S;
  if (samples < BIAS_SAMPLES) {
    biasRadS += (rateRadS - biasRadS) / ++samples;
  } else {
    yawRad += (rateRadS - biasRadS) * stepS;
  }
  rollRad += raw[4] * GYRO_UNIT_RAD_S * stepS;
  pitchRad += raw[5] * GYRO_UNIT_RAD_S * stepS;
  rollRad += 0.05 * (atan2(raw[1], raw[2]) - rollRad);
  pitchRad += 0.05 * (atan2(-raw[0], hypot(raw[1], raw[2])) - pitchRad);
  if (samples == BIAS_SAMPLES) rescue.setAttitude(rollRad, pitchRad, yawRad);
}

// Swings out and back for each kit. It never waits for the swing.
void dispense() {
  static RescueLink::Side side;
  static uint32_t beganMs;
  if (!side) {
    side = rescue.takeKitDrop();
    beganMs = millis();
  }
  uint32_t elapsedMs = millis() - beganMs;
  uint16_t outUs = side == RescueLink::LEFT_CHUTE ? LEFT_US : RIGHT_US;
  OCR1A = 2 * (side && elapsedMs < SWING_MS ? outUs : HOME_US);
  if (elapsedMs >= 2 * SWING_MS) {
    rescue.kitDropped();
    side = RescueLink::NO_KIT;
  }
}

void setup() {
  wdt_enable(WDTO_250MS);  // if the sketch hangs, a reset stops the motors
  Serial.begin(115200);
  for (uint8_t wheel = 0; wheel < 2; wheel++) {
    pinMode(ENCODER_A_PINS[wheel], INPUT_PULLUP);
    pinMode(ENCODER_B_PINS[wheel], INPUT_PULLUP);
    pinMode(BACKWARD_PINS[wheel], OUTPUT);
  }
  attachInterrupt(digitalPinToInterrupt(ENCODER_A_PINS[0]), countPulse<0>, RISING);
  attachInterrupt(digitalPinToInterrupt(ENCODER_A_PINS[1]), countPulse<1>, RISING);
  pinMode(SWITCH_PIN, INPUT_PULLUP);
  pinMode(LIGHT_PIN, OUTPUT);
  pinMode(SERVO_PIN, OUTPUT);
  TCCR1B = 0;  // timer 1 sends pin 9 a pulse every 20 ms, which lasts OCR1A half microseconds
  TCCR1A = _BV(COM1A1) | _BV(WGM11);
  ICR1 = 39999;
  OCR1A = 2 * HOME_US;
  TCCR1B = _BV(WGM13) | _BV(WGM12) | _BV(CS11);
  delay(100);  // the MPU6050 starts more slowly than the Uno
  Wire.begin();
  Wire.setWireTimeout(3000, true);
  setImuRegister(0x6B, 0x01);  // wake up
  setImuRegister(0x1A, 0x04);  // smooth out what is faster than 20 Hz
  setImuRegister(0x1B, 0x08);  // measure up to 500 degrees a second
}

void loop() {
  static uint32_t lastUs = micros();
  wdt_reset();
  rescue.update();
  if (!rescue.isConnected()) {
    for (uint8_t pin : PWM_PINS) analogWrite(pin, 0);
  }
  uint32_t stepUs = micros() - lastUs;
  if (stepUs < STEP_MS * 1000UL) return;
  lastUs += stepUs;
  driveWheels(stepUs * 1e-6);
  readRanges();
  readImu(stepUs * 1e-6);
  rescue.setFloor(analogRead(FLOOR_PIN) / 1023.0);
  rescue.setSwitch(digitalRead(SWITCH_PIN) == LOW);
  digitalWrite(LIGHT_PIN, rescue.light());
  dispense();
}
