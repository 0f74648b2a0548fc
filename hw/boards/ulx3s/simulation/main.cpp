// The ULX3S's top level under Verilator. The harness plays the board's USB serial chip, on a
// pseudo-terminal whose name it prints, and turns the clocks. It ends with its standard input.
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <string>

#include "Model.h"
#include "Model___024root.h"

namespace {

// A hundredth off the nominal 25 MHz / 3 Mbaud, as two real oscillators may be.
constexpr double kCyclesABit = 25.0 / 3 * 1.01;
constexpr int kFrameBits = 10;
constexpr int kSliceCycles = 1000;
constexpr unsigned kBusyLeds = 0b110;

// The chip's half that drives the FPGA's input.
class Sender {
 public:
  std::deque<uint8_t> bytes;

  bool tick() {
    if (bytes.empty()) return true;
    const int bit = cycles_++ / kCyclesABit;
    if (bit < kFrameBits) return (0x200 | bytes.front() << 1) >> bit & 1;
    bytes.pop_front();
    cycles_ = 0;
    return true;
  }

 private:
  int cycles_ = 0;
};

// The half that samples the FPGA's output, in the middle of each bit.
class Receiver {
 public:
  std::string bytes;

  void tick(bool line) {
    if (cycles_ == 0 && line) return;
    if (++cycles_ < (bits_ + 0.5) * kCyclesABit) return;
    frame_ |= line << bits_;
    if (++bits_ < kFrameBits) return;
    if (line) bytes.push_back(frame_ >> 1);
    cycles_ = bits_ = frame_ = 0;
  }

 private:
  int cycles_ = 0, bits_ = 0, frame_ = 0;
};

class Board {
 public:
  Sender sender;
  Receiver receiver;

  // Returns whether anything is under way.
  bool run_slice() {
    bool busy = !sender.bytes.empty();
    for (int cycle = 0; cycle < kSliceCycles; ++cycle) {
      top_.rx_i = sender.tick();
      half_cycle();
      half_cycle();
      receiver.tick(top_.tx_o);
      busy |= top_.led_o & kBusyLeds;
    }
    return busy;
  }

 private:
  void half_cycle() {
    auto& root = *top_.rootp;
    top_.clk_25mhz_i ^= 1;
    top_.eval();
    for (phase_ += root.ulx3s__DOT__u_pll__DOT__CLKFB_DIV;
         phase_ >= root.ulx3s__DOT__u_pll__DOT__CLKI_DIV;
         phase_ -= root.ulx3s__DOT__u_pll__DOT__CLKI_DIV) {
      root.ulx3s__DOT__u_pll__DOT__clock ^= 1;
      top_.eval();
    }
  }

  Model top_;
  unsigned phase_ = 0;
};

int open_terminal() {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  termios settings;
  // Holding the other end open keeps the terminal alive between drivers.
  if (terminal < 0 || grantpt(terminal) || unlockpt(terminal) ||
      open(ptsname(terminal), O_RDWR | O_NOCTTY) < 0 || tcgetattr(terminal, &settings)) {
    std::perror("cannot open a pseudo-terminal");
    std::exit(2);
  }
  cfmakeraw(&settings);
  tcsetattr(terminal, TCSANOW, &settings);
  return terminal;
}

}  // namespace

int main() {
  Verilated::threadContextp()->threads(1);
  static Board board;
  const int terminal = open_terminal();
  std::printf("serial:%s\n", ptsname(terminal));
  std::fflush(stdout);
  for (uint8_t arrived[4096];;) {
    const bool busy = board.run_slice();
    // Like the real chip, it drops what nobody reads.
    if (write(terminal, board.receiver.bytes.data(), board.receiver.bytes.size())) {
      board.receiver.bytes.clear();
    }
    pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {terminal, POLLIN, 0}};
    // An idle board's clocks run slowly, and do not stop, so that a lease can run out.
    poll(watched, 2, busy ? 0 : 1);
    if (watched[0].revents) return 0;
    const ssize_t count = read(terminal, arrived, sizeof arrived);
    if (count > 0) board.sender.bytes.insert(board.sender.bytes.end(), arrived, arrived + count);
  }
}
