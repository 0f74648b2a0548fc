// The engines' state that card.vlt makes public, in which a fault can flip a bit.
#pragma once
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "verilated.h"
#include "verilated_syms.h"

class EngineState {
 public:
  EngineState(VerilatedContext& context, uint32_t engine) {
    const std::string instance = "gen_engines[" + std::to_string(engine) + "]";
    for (const auto& [path, scope] : *context.scopeNameMap()) {
      if (!scope->varsp() || std::string(path).find(instance) == std::string::npos) continue;
      for (const auto& [name, variable] : *scope->varsp()) {
        variables_.push_back(&variable);
        bits_.push_back(variable.totalSize() / variable.entSize() * variable.entBits());
      }
    }
  }

  bool empty() const { return variables_.empty(); }

  // Every bit is as likely as any other.
  void flip(std::mt19937& random) const {
    const size_t chosen = std::discrete_distribution<size_t>(bits_.begin(), bits_.end())(random);
    const VerilatedVar& variable = *variables_[chosen];
    const size_t index = random() % bits_[chosen];
    const size_t word = index / variable.entBits(), bit = index % variable.entBits();
    static_cast<uint8_t*>(variable.datap())[word * variable.entSize() + bit / 8] ^= 1 << bit % 8;
  }

 private:
  std::vector<const VerilatedVar*> variables_;
  std::vector<size_t> bits_;
};
