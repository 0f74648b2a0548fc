// The shell's RTL behind a model of a board's link, for bench/link.py. It speaks the emulator's
// protocol on its standard streams. The host and the card share one simulated time, which moves
// only when the host pays for something.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "../hw/emulator/bridge.h"

namespace {

// Beyond the emulator's operations: the host spends `operand` nanoseconds, and is told the time.
constexpr uint32_t kSpend = 100;

// In picoseconds: 250 and 300 MHz.
constexpr Clocks kPeriods{4000, 3333};
constexpr double kCycleNs = kPeriods.bus / 1000.0;

// In nanoseconds, in the order of the command line.
struct Costs {
  double register_read, register_write, block_write, written_line, block_read, read_line;
  double ring_latency, ring_line, ring_read_line;
};

class Link {
 public:
  explicit Link(const Costs& costs) : costs_(costs) {
    bridge_.host_memory.latency = costs.ring_latency / kCycleNs;
    bridge_.host_memory.spacing = costs.ring_line / kCycleNs;
  }

  // What the shell itself takes is added to the model's cost. A read sees the card as it was when
  // the read began, and a write lands when it has been paid for: the worse end, in each case.
  void perform(uint32_t operation, uint32_t offset, uint32_t operand) {
    const double lines = operand / card::kLineBytes;
    if (operation == card::kSocketReadRegister) {
      answer(bridge_.read_register(offset));
      spend(costs_.register_read);
    } else if (operation == card::kSocketWriteRegister) {
      spend(costs_.register_write);
      bridge_.write_register(offset, operand);
    } else if (operation == card::kSocketReadBlock) {
      bridge_.read_block(offset, block_, operand);
      std::fwrite(block_, operand, 1, stdout);
      spend(costs_.block_read + lines * costs_.read_line);
    } else if (operation == card::kSocketWriteBlock) {
      if (std::fread(block_, operand, 1, stdin) != 1) std::exit(1);
      spend(costs_.block_write + lines * costs_.written_line);
      bridge_.write_block(offset, block_, operand);
    } else if (operation == card::kSocketFindHostRing) {
      answer(costs_.ring_latency > 0 ? HostMemory::kAddress : 0);
    } else if (operation == card::kSocketReadHostRing) {
      std::fwrite(bridge_.host_memory.ring() + offset, operand, 1, stdout);
      spend(lines * costs_.ring_read_line);
    } else if (operation == kSpend) {
      spend(operand);
      answer(bridge_.now() / 1000);
    }
    std::fflush(stdout);
  }

 private:
  template <typename Number>
  static void answer(Number number) {
    std::fwrite(&number, sizeof number, 1, stdout);
  }

  void spend(double nanoseconds) { bridge_.tick(nanoseconds / kCycleNs + 1); }

  const Costs costs_;
  Model card_;
  Bridge bridge_{card_, kPeriods, [] {}};
  uint8_t block_[card::kMaxRingBytes];
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 1 + sizeof(Costs) / sizeof(double)) return 2;
  const auto cost = [&](int index) { return std::atof(arguments[index]); };
  Verilated::threadContextp()->threads(1);
  static Link link(
      {cost(1), cost(2), cost(3), cost(4), cost(5), cost(6), cost(7), cost(8), cost(9)});
  for (uint32_t words[3]; std::fread(words, sizeof words, 1, stdin) == 1;) {
    link.perform(words[0], words[1], words[2]);
  }
}
