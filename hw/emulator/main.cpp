// An emulated card: the RTL under Verilator, with its bus on a socket. The harness only moves
// bytes and turns the clock, and it sleeps whenever the card has nothing to do.
#include <poll.h>

#include <chrono>
#include <csignal>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>

#include "bridge.h"
#include "connection.h"
#include "faults.h"
#include "listener.h"

namespace {

constexpr char kUsage[] =
    "usage: emulator --listen unix:PATH|tcp:HOST:PORT [--exit-with-stdin] [--faults-from-stdin]\n"
    "                [--periods BUS:ENGINES] [--no-host-ring]";

// The longest that the socket waits for the clock.
constexpr std::chrono::microseconds kSlice{500};
// Between two looks at the time.
constexpr int kStepCycles = 8;

struct Options {
  std::string address;
  bool exit_with_stdin = false;
  bool faults_from_stdin = false;
  bool host_ring = true;
  Clocks periods;  // Equal by default, since edges that coincide are simulated together.
};

const char* socket_file = "";

[[noreturn]] void leave(int) {
  unlink(socket_file);
  _exit(0);
}

class Emulator {
 public:
  Emulator(const Options& options, int listener)
      : options_(options),
        listener_(listener),
        reading_stdin_(options.exit_with_stdin || options.faults_from_stdin) {}

  [[noreturn]] void run() {
    for (;;) {
      const bool awake = !faults_.stalled();
      pollfd watched[] = {{reading_stdin_ ? STDIN_FILENO : -1, POLLIN, 0},
                          {awake && driver_ ? driver_->socket() : -1, POLLIN, 0},
                          {awake ? listener_ : -1, POLLIN, 0}};
      poll(watched, 3, awake && bridge_.active() ? 0 : -1);
      if (watched[0].revents) read_stdin();
      // A driver that has gone is heard out before its successor is judged to be a second one.
      if (watched[1].revents) {
        if (!driver_->serve()) driver_.reset();
      } else if (watched[2].revents) {
        admit();
      }
      if (!faults_.stalled()) run_slice();
    }
  }

 private:
  void admit() {
    const int socket = accept(listener_, nullptr, nullptr);
    if (socket < 0) return;
    if (driver_ && !driver_->serve()) driver_.reset();
    if (driver_) close(socket);
    else driver_.emplace(socket, bridge_, faults_, options_.host_ring);
  }

  void run_slice() {
    const auto end = std::chrono::steady_clock::now() + kSlice;
    do {
      for (int cycle = 0; cycle < kStepCycles; ++cycle) {
        bridge_.tick();
        if (faults_.reset_strikes()) bridge_.clear();
      }
    } while (bridge_.active() && std::chrono::steady_clock::now() < end);
  }

  void read_stdin() {
    char bytes[256];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count <= 0 && options_.exit_with_stdin) leave(0);
    if (count <= 0) reading_stdin_ = false;
    if (count <= 0 || !options_.faults_from_stdin) return;
    typed_.append(bytes, count);
    for (size_t end; (end = typed_.find('\n')) != std::string::npos; typed_.erase(0, end + 1)) {
      std::cout << faults_.obey(typed_.substr(0, end)) << std::endl;
    }
  }

  const Options options_;
  const int listener_;
  bool reading_stdin_;
  std::string typed_;
  Model card_;
  Faults faults_{card_};
  Bridge bridge_{card_, options_.periods, [this] {
                   faults_.follow_verdicts();
                   faults_.strike_flips();
                 }};
  std::optional<Connection> driver_;
};

Clocks parse_periods(const std::string& text) {
  uint32_t bus = 0, engines = 0;
  char colon = 0;
  std::istringstream words(text);
  const bool read = words >> bus >> colon >> engines && colon == ':' && words.eof();
  if (!read || bus == 0 || bus / 16 >= engines || engines / 16 >= bus) {
    throw std::runtime_error("--periods takes two numbers within a factor of 16, as in 1000:769");
  }
  return {bus, engines};
}

Options parse(int count, char** arguments) {
  Options options;
  for (int index = 1; index < count; ++index) {
    const std::string word = arguments[index];
    const bool valued = index + 1 < count;
    if (word == "--listen" && valued) options.address = arguments[++index];
    else if (word == "--periods" && valued) options.periods = parse_periods(arguments[++index]);
    else if (word == "--no-host-ring") options.host_ring = false;
    else if (word == "--exit-with-stdin") options.exit_with_stdin = true;
    else if (word == "--faults-from-stdin") options.faults_from_stdin = true;
    else throw std::runtime_error(kUsage);
  }
  if (options.address.empty()) throw std::runtime_error(kUsage);
  return options;
}

}  // namespace

int main(int count, char** arguments) try {
  const Options options = parse(count, arguments);
  static const Listener listener(options.address);
  socket_file = listener.path.c_str();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGINT, leave);
  std::signal(SIGTERM, leave);
  Verilated::threadContextp()->threads(1);
  static Emulator emulator(options, listener.socket);
  std::cout << "listening on " << listener.address << std::endl;
  emulator.run();
} catch (const std::exception& error) {
  std::cerr << error.what() << std::endl;
  return 2;
}
