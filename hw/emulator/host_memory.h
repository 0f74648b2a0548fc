// Stands in for the pinned host memory that the card writes its replies to. Like an IOMMU, it
// refuses a write to any other address.
#pragma once
#include <cstdint>
#include <cstring>
#include <deque>

#include "Model.h"
#include "registers.h"

class HostMemory {
 public:
  // Each 16-bit part differs, so that a part that is lost or misplaced shows.
  static constexpr uint64_t kAddress = 0x0001'2345'6788'0000;

  // In cycles of the bus: from a write to its response, and the least between two writes.
  uint64_t latency = 1, spacing = 1;

  const uint8_t* ring() const { return ring_; }

  // Call before each rising edge of the bus's clock.
  void serve(Model& card) {
    ++now_;
    const bool take = card.ring_awvalid_o && card.ring_wvalid_o && now_ >= free_at_;
    card.ring_awready_i = card.ring_wready_i = take;
    card.ring_bvalid_i = !writes_.empty() && writes_.front().due <= now_;
    if (card.ring_bvalid_i) {
      const Write& write = writes_.front();
      const bool inside = write.offset <= sizeof ring_ - sizeof write.line;
      if (inside) std::memcpy(ring_ + write.offset, &write.line, sizeof write.line);
      card.ring_bresp_i = inside ? kOkay : kSlaveError;
      writes_.pop_front();
    }
    if (take) {
      writes_.push_back({now_ + latency, card.ring_awaddr_o - kAddress, card.ring_wdata_o});
      free_at_ = now_ + spacing;
    }
  }

 private:
  static constexpr uint8_t kOkay = 0, kSlaveError = 2;

  struct Write {
    uint64_t due, offset;
    std::remove_reference_t<decltype(Model::ring_wdata_o)> line;
  };

  uint64_t now_ = 0, free_at_ = 0;
  std::deque<Write> writes_;
  uint8_t ring_[card::kMaxRingBytes] = {};
};
