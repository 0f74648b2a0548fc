// Generated from hw/spec/registers.toml by `python -m toolchain.generate`. Do not edit.
#pragma once
#include <cstdint>

namespace card {
constexpr uint32_t kInterfaceVersion = 0x2;
constexpr uint32_t kMagic = 0x52494150;
constexpr uint32_t kPciSubsystemVendor = 0x7061;
constexpr uint32_t kPciSubsystem = 0x6972;
constexpr uint32_t kRingStart = 0xa55a;
constexpr uint32_t kMaxEngines = 0x20;
constexpr uint32_t kRegisterBytes = 0x1000;
constexpr uint32_t kWindowBytes = 0x80000;
constexpr uint32_t kReplyOffset = 0x40000;
constexpr uint32_t kMaxRingBytes = 0x20000;
constexpr uint32_t kLineBytes = 0x40;
constexpr uint32_t kFramingWords = 0x4;
constexpr uint32_t kBasicPayloadWords = 0x3f8;
constexpr uint32_t kMaxPayloadWords = 0x7fc;
constexpr uint32_t kMaxReplyWords = 0xffc;
constexpr uint32_t kMaxProgramWords = 0x100000;
constexpr uint32_t kProgramUnitWords = 0x10;
constexpr uint32_t kLimitUnitCycles = 0x200;
constexpr uint32_t kRegMagic = 0x0;
constexpr uint32_t kRegVersion = 0x4;
constexpr uint32_t kRegConfig = 0x8;
constexpr uint32_t kRegState = 0xc;
constexpr uint32_t kRegSizes = 0x10;
constexpr uint32_t kRegClaim = 0x14;
constexpr uint32_t kRegClose = 0x18;
constexpr uint32_t kRegSnapshot = 0x1c;
constexpr uint32_t kRegSubmit = 0x20;
constexpr uint32_t kRegRelease = 0x24;
constexpr uint32_t kRegDoorbells = 0x28;
constexpr uint32_t kRegProgress = 0x2c;
constexpr uint32_t kRegHostRing = 0x30;
constexpr uint32_t kRegHostRingWords = 0x4;
constexpr uint32_t kRegCycles = 0x40;
constexpr uint32_t kRegCyclesWords = 0x2;
constexpr uint32_t kRegBusyCycles = 0x48;
constexpr uint32_t kRegBusyCyclesWords = 0x2;
constexpr uint32_t kRegPairings = 0x50;
constexpr uint32_t kRegPairingsWords = 0x2;
constexpr uint32_t kRegSensors = 0x58;
constexpr uint32_t kRegDescription = 0x80;
constexpr uint32_t kRegDescriptionWords = 0x20;
constexpr uint32_t kErrorNone = 0x0;
constexpr uint32_t kErrorLength = 0x1;
constexpr uint32_t kErrorChecksum = 0x2;
constexpr uint32_t kErrorTag = 0x3;
constexpr uint32_t kErrorHostRing = 0x4;
constexpr uint32_t kSocketReadRegister = 0x1;
constexpr uint32_t kSocketWriteRegister = 0x2;
constexpr uint32_t kSocketReadBlock = 0x3;
constexpr uint32_t kSocketWriteBlock = 0x4;
constexpr uint32_t kSocketFindHostRing = 0x5;
constexpr uint32_t kSocketReadHostRing = 0x6;
}  // namespace card
