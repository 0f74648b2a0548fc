// Faults that an operator or a test asks for. Each lasts until `mend`.
// docs/internals/card-tests.md lists them.
#pragma once
#include <cstdint>
#include <cstring>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "Model.h"
#include "Model___024root.h"
#include "profile.h"
#include "state.h"

class Faults {
 public:
  explicit Faults(Model& card) : card_(card), context_(*card.contextp()), root_(*card.rootp) {
    mend();
  }

  // Obeys a line such as `wrong-engine 1`, and returns the answer to print.
  std::string obey(const std::string& line) {
    std::istringstream words(line);
    std::string name;
    uint32_t number = 0;
    words >> name;
    if (!(words >> std::ws).eof() && !(words >> number)) return "error: expected a number";

    const bool on_engine =
        name == "stuck-engine" || name == "wrong-engine" || name == "stuck-verdict" ||
        name == "flip-state";
    if (on_engine && number >= profile::kEngines) return "error: the card has no such engine";
    if (name == "mend") mend();
    else if (name == "seed") random_.seed(number);
    else if (name == "all-ones") all_ones_ = true;
    else if (name == "drop-writes") drop_one_in_ = number ? number : 1;
    else if (name == "flip-bits") flip_one_in_ = number ? number : 1;
    else if (name == "sensors") card_.sensors_i = number;
    else if (name == "stall") stalled_ = true;
    else if (name == "reset") reset_armed_ = true;
    else if (name == "stuck-engine") set_bit(root_.card__DOT__busy__VforceEn, number, true);
    else if (name == "wrong-engine") force_output(number, random_() % 32, true);
    else if (name == "stuck-verdict") stuck_verdicts_ |= 1u << number;
    else if (name == "flip-state") return arm_flip(number);
    else return "error: there is no fault called " + name;
    return "ok";
  }

  bool stalled() const { return stalled_; }

  // Call after every cycle of the engines, or a verdict would come unstuck now and then.
  void follow_verdicts() {
    for (uint32_t engine = 0; uint64_t{stuck_verdicts_} >> engine; ++engine) {
      if (!(stuck_verdicts_ >> engine & 1)) continue;
      uint32_t& sent = words_sent_[engine];
      if (!bit(root_.card__DOT__busy, engine)) sent = 0;
      sent += bit(root_.card__DOT__out_valid, engine);
      const bool check = bit(root_.card__DOT__command, 16 * engine + profile::kCheckCommandBit);
      force_output(engine, 0, check && sent > profile::kWordsBeforeVerdicts);
    }
  }

  // Call after every cycle of the engines. Each armed flip strikes once, while its engine is busy.
  void strike_flips() {
    if (flips_.empty()) return;
    for (auto flip = flips_.begin(); flip != flips_.end();) {
      const bool strikes = bit(root_.card__DOT__busy, flip->engine) && flip->cycles_left-- == 0;
      if (strikes) EngineState(context_, flip->engine).flip(random_);
      flip = strikes ? flips_.erase(flip) : flip + 1;
    }
  }

  // Whether to reset the card now.
  bool reset_strikes() {
    const bool strike = reset_armed_ && root_.card__DOT__busy && random_() % kResetSpread == 0;
    if (strike) reset_armed_ = false;
    return strike;
  }

  // Whether a write reaches the card, perhaps changed.
  bool pass_write(void* bytes, size_t count) {
    flip(bytes, count);
    return !all_ones_ && !one_in(drop_one_in_);
  }

  void pass_read(void* bytes, size_t count) {
    flip(bytes, count);
    if (all_ones_) std::memset(bytes, 0xff, count);
  }

 private:
  // The mean busy cycles before an armed reset strikes.
  static constexpr uint32_t kResetSpread = 500;
  // An armed flip strikes within this many busy cycles, which is about a frame of `ate`.
  static constexpr uint32_t kFlipSpread = 250000;

  struct Flip {
    uint32_t engine, cycles_left;
  };

  std::string arm_flip(uint32_t engine) {
    if (EngineState(context_, engine).empty()) return "error: only a prime engine takes this fault";
    flips_.push_back({engine, static_cast<uint32_t>(random_() % kFlipSpread)});
    return "ok";
  }

  // Verilator's type for a vector depends on its width, but all are little-endian.
  template <typename Vector>
  static bool bit(const Vector& vector, uint32_t index) {
    return reinterpret_cast<const uint8_t*>(&vector)[index / 8] >> index % 8 & 1;
  }

  template <typename Vector>
  static void set_bit(Vector& vector, uint32_t index, bool value) {
    uint8_t& byte = reinterpret_cast<uint8_t*>(&vector)[index / 8];
    byte = (byte & ~(1 << index % 8)) | value << index % 8;
  }

  void force_output(uint32_t engine, uint32_t index, bool forced) {
    set_bit(root_.card__DOT__out_data__VforceEn, 32 * engine + index, forced);
  }

  void mend() {
    all_ones_ = stalled_ = reset_armed_ = false;
    card_.sensors_i = 0;
    flips_.clear();
    drop_one_in_ = flip_one_in_ = stuck_verdicts_ = 0;
    for (uint32_t engine = 0; engine < profile::kEngines; ++engine) {
      set_bit(root_.card__DOT__busy__VforceEn, engine, false);
      set_bit(root_.card__DOT__busy__VforceVal, engine, true);
      for (uint32_t index = 0; index < 32; ++index) {
        force_output(engine, index, false);
        set_bit(root_.card__DOT__out_data__VforceVal, 32 * engine + index, true);
      }
    }
  }

  bool one_in(uint32_t count) { return count && random_() % count == 0; }

  void flip(void* bytes, size_t count) {
    if (!one_in(flip_one_in_)) return;
    const size_t index = random_() % (8 * count);
    static_cast<uint8_t*>(bytes)[index / 8] ^= 1 << index % 8;
  }

  Model& card_;
  VerilatedContext& context_;
  Model___024root& root_;
  std::vector<Flip> flips_;
  std::mt19937 random_;
  bool all_ones_, stalled_, reset_armed_;
  uint32_t drop_one_in_, flip_one_in_, stuck_verdicts_;
  uint32_t words_sent_[profile::kEngines] = {};  // Of the current reply, this cycle's included.
};
