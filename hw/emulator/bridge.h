// Stands in for the board: it turns the card's two clocks and masters its two AXI ports.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>

#include "Model.h"
#include "host_memory.h"
#include "registers.h"

// The periods of the two clocks, in any one unit.
struct Clocks {
  uint64_t bus = 1, engines = 1;
};

class Bridge {
 public:
  Bridge(Model& card, Clocks periods, std::function<void()> after_engine_cycle)
      : card_(card), periods_(periods), after_engine_cycle_(std::move(after_engine_cycle)) {
    card_.emulated_i = 1;
    card_.axil_wstrb_i = 0xf;
    card_.axi_wstrb_i = ~uint64_t{0} >> (64 - kBeat);
    card_.axi_awsize_i = card_.axi_arsize_i = __builtin_ctz(kBeat);
    card_.axil_bready_i = card_.axil_rready_i = card_.axi_bready_i = card_.axi_rready_i = 1;
    card_.rst_i = 1;
    tick(4);
    card_.rst_i = 0;
    tick(2);
  }

  HostMemory host_memory;

  // Whether anything would happen if the clocks went on.
  bool active() const { return idle_cycles_ < kSettleCycles; }

  // In the unit of the periods.
  uint64_t now() const { return next_.bus; }

  // Runs for whole cycles of the bus's clock.
  void tick(uint64_t cycles = 1) {
    while (cycles--) {
      while (next_.engines < next_.bus) rise(false, true);
      host_memory.serve(card_);
      rise(true, next_.engines == next_.bus);
      idle_cycles_ = card_.active_o ? 0 : std::min(idle_cycles_ + 1, kSettleCycles);
    }
  }

  // Ends the session, as a reset of the PCI function does.
  void clear() {
    card_.clear_i = 1;
    tick();
    card_.clear_i = 0;
    idle_cycles_ = 0;
  }

  uint32_t read_register(uint32_t offset) {
    card_.axil_araddr_i = offset;
    offer(card_.axil_arvalid_i, card_.axil_arready_o);
    await(card_.axil_rvalid_o);
    const uint32_t word = card_.axil_rdata_o;
    tick();
    return word;
  }

  void write_register(uint32_t offset, uint32_t word) {
    card_.axil_awaddr_i = offset;
    card_.axil_wdata_i = word;
    card_.axil_wvalid_i = 1;  // The shell takes the address and the data together.
    offer(card_.axil_awvalid_i, card_.axil_awready_o);
    card_.axil_wvalid_i = 0;
    await(card_.axil_bvalid_o);
    tick();
    idle_cycles_ = 0;
  }

  void read_block(uint32_t offset, uint8_t* bytes, uint32_t count) {
    for (const uint32_t end = offset + count; offset < end;) {
      const uint32_t beats = burst_beats(offset, end);
      card_.axi_araddr_i = offset;
      card_.axi_arlen_i = beats - 1;
      offer(card_.axi_arvalid_i, card_.axi_arready_o);
      for (uint32_t beat = 0; beat < beats; ++beat, bytes += kBeat, offset += kBeat) {
        await(card_.axi_rvalid_o);
        std::memcpy(bytes, &card_.axi_rdata_o, kBeat);
        tick();
      }
    }
  }

  void write_block(uint32_t offset, const uint8_t* bytes, uint32_t count) {
    for (const uint32_t end = offset + count; offset < end;) {
      const uint32_t beats = burst_beats(offset, end);
      card_.axi_awaddr_i = offset;
      card_.axi_awlen_i = beats - 1;
      offer(card_.axi_awvalid_i, card_.axi_awready_o);
      for (uint32_t beat = 0; beat < beats; ++beat, bytes += kBeat, offset += kBeat) {
        std::memcpy(&card_.axi_wdata_i, bytes, kBeat);
        offer(card_.axi_wvalid_i, card_.axi_wready_o);
      }
      await(card_.axi_bvalid_o);
      tick();
    }
  }

 private:
  static constexpr uint32_t kBeat = sizeof(Model::axi_wdata_i);
  // No AXI burst may cross 4 KiB, or have more than 256 beats.
  static constexpr uint32_t kBurst = std::min(4096u, 256 * kBeat);
  // Longer than any gap in active_o while work passes from one part of the shell to the next.
  static constexpr uint32_t kSettleCycles = 16;

  static uint32_t burst_beats(uint32_t offset, uint32_t end) {
    return std::min(end - offset, kBurst - offset % kBurst) / kBeat;
  }

  void rise(bool bus, bool engines) {
    card_.clk_i = card_.engine_clk_i = 0;
    card_.eval();
    card_.clk_i = bus;
    card_.engine_clk_i = engines;
    card_.eval();
    if (bus) next_.bus += periods_.bus;
    if (engines) {
      next_.engines += periods_.engines;
      after_engine_cycle_();
    }
  }

  // The shell's handshake outputs come from registers, so they are settled after any tick.
  void await(const uint8_t& signal) {
    while (!signal) tick();
  }

  void offer(uint8_t& valid, const uint8_t& ready) {
    valid = 1;
    await(ready);
    tick();
    valid = 0;
  }

  Model& card_;
  const Clocks periods_;
  const std::function<void()> after_engine_cycle_;
  Clocks next_{0, 0};
  uint32_t idle_cycles_ = 0;
};
