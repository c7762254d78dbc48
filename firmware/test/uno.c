// An Uno in simavr, with the parts of UnoRobot.ino around it. test_uno.py calls these functions.
#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_twi.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

enum { CYCLES_PER_US = 16, MPU6050 = 0x68 };

static avr_t* avr;
static uint8_t* sent;
static int sent_bytes;
uint8_t imu_registers[256];

static avr_irq_t* pin(int number) {
  return avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(number < 8 ? 'D' : 'B'), number % 8);
}

static void on_serial(avr_irq_t* irq, uint32_t value, void* unused) { sent[sent_bytes++] = value; }

static void on_i2c(avr_irq_t* irq, uint32_t value, void* unused) {
  static uint8_t address, pointer, has_pointer;
  avr_twi_msg_t said = ((avr_twi_msg_irq_t){.u.v = value}).u.twi;
  avr_irq_t* answer = avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_INPUT);
  if (said.msg & TWI_COND_START) address = said.addr, has_pointer = 0;
  if (address >> 1 != MPU6050) return;
  if (said.msg & TWI_COND_WRITE) {
    if (has_pointer++) imu_registers[pointer++] = said.data;
    else pointer = said.data;
  }
  if (said.msg & (TWI_COND_START | TWI_COND_WRITE))
    avr_raise_irq(answer, avr_twi_irq_msg(TWI_COND_ACK, address, 1));
  if (said.msg & TWI_COND_READ)
    avr_raise_irq(answer, avr_twi_irq_msg(TWI_COND_READ, address, imu_registers[pointer++]));
}

void start(const char* program) {
  elf_firmware_t firmware = {0};
  uint32_t quiet = 0;
  elf_read_firmware(program, &firmware);
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->frequency = CYCLES_PER_US * 1000000;
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &quiet);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_serial, 0);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_OUTPUT), on_i2c, 0);
}

// Returns the number of bytes that the Uno has sent meanwhile.
int run(int duration_us, const uint8_t* received, int count, uint8_t* buffer) {
  sent = buffer, sent_bytes = 0;
  for (int at = 0; at < count; at++)
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), received[at]);
  for (avr_cycle_count_t end = avr->cycle + duration_us * CYCLES_PER_US; avr->cycle < end;)
    if (avr_run(avr) == cpu_Crashed) return -1;
  return sent_bytes;
}

// simavr would otherwise let the pin's pull-up win at the next write to its port.
void set_pin(int number, int level) {
  static uint8_t masks[2], levels[2];
  int port = number / 8, bit = 1 << number % 8;
  masks[port] |= bit;
  levels[port] = level ? levels[port] | bit : levels[port] & ~bit;
  avr_ioport_external_t held = {.name = "DB"[port], .mask = masks[port], .value = levels[port]};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(held.name), &held);
  avr_raise_irq(pin(number), level);
}

void set_millivolts(int channel, int millivolts) {
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, channel), millivolts);
}

int peek(int address) { return avr->data[address]; }
