// One driver's connection: its messages become transactions on the card's ports.
#pragma once
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <vector>

#include "bridge.h"
#include "faults.h"
#include "registers.h"

class Connection {
 public:
  Connection(int socket, Bridge& bridge, Faults& faults, bool host_ring)
      : socket_(socket), bridge_(bridge), faults_(faults), host_ring_(host_ring) {
    const timeval patience{5, 0};
    setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    // A driver that vanished in a network cut would otherwise keep its successor out for hours.
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef __linux__
    set(IPPROTO_TCP, TCP_KEEPIDLE, 5);  // Seconds.
    set(IPPROTO_TCP, TCP_KEEPINTVL, 2);
    set(IPPROTO_TCP, TCP_USER_TIMEOUT, 11'000);  // Milliseconds without an acknowledgement.
#endif
  }
  Connection(const Connection&) = delete;

  // The clocks stand still on an idle card, so a dead driver's lease would never run out.
  ~Connection() {
    close(socket_);
    bridge_.clear();
  }

  int socket() const { return socket_; }

  // Serves what has arrived. Returns false once the peer has gone or has broken the protocol.
  bool serve() {
    uint8_t arrived[16384];
    const ssize_t count = recv(socket_, arrived, sizeof arrived, MSG_DONTWAIT);
    if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
    inbox_.insert(inbox_.end(), arrived, arrived + count);

    size_t used = 0;
    for (Message message; inbox_.size() - used >= sizeof message;) {
      std::memcpy(&message, &inbox_[used], sizeof message);
      if (!message.valid()) return false;
      if (inbox_.size() - used < message.bytes()) break;
      if (!perform(message, inbox_.data() + used + sizeof message)) return false;
      used += message.bytes();
    }
    inbox_.erase(inbox_.begin(), inbox_.begin() + used);
    return true;
  }

 private:
  struct Message {
    uint32_t operation, offset, operand;

    size_t bytes() const {
      return sizeof *this + (operation == card::kSocketWriteBlock ? operand : 0);
    }

    bool valid() const {
      if (operation == card::kSocketReadRegister || operation == card::kSocketWriteRegister) {
        return offset % 4 == 0 && offset < card::kRegisterBytes;
      }
      if (operation == card::kSocketReadHostRing) return within(card::kMaxRingBytes);
      if (operation == card::kSocketReadBlock || operation == card::kSocketWriteBlock) {
        return within(card::kWindowBytes);
      }
      return operation == card::kSocketFindHostRing;
    }

    bool within(uint32_t size) const {
      return (offset | operand) % card::kLineBytes == 0 && operand > 0 &&
             operand <= card::kMaxRingBytes && offset <= size - operand;
    }
  };

  // The TCP options fail harmlessly on a Unix socket.
  void set(int level, int option, int value) {
    setsockopt(socket_, level, option, &value, sizeof value);
  }

  bool perform(Message message, uint8_t* data) {
    auto& [operation, offset, operand] = message;
    if (operation == card::kSocketReadRegister) {
      uint32_t word = bridge_.read_register(offset);
      return answer(&word, sizeof word);
    }
    if (operation == card::kSocketReadBlock) {
      std::vector<uint8_t> block(operand);
      bridge_.read_block(offset, block.data(), operand);
      return answer(block.data(), operand);
    }
    if (operation == card::kSocketFindHostRing) {
      uint64_t address = host_ring_ ? HostMemory::kAddress : 0;
      return answer(&address, sizeof address);
    }
    if (operation == card::kSocketReadHostRing) {
      const uint8_t* start = bridge_.host_memory.ring() + offset;
      std::vector<uint8_t> block(start, start + operand);
      return answer(block.data(), operand);
    }
    if (operation == card::kSocketWriteRegister) {
      if (faults_.pass_write(&operand, sizeof operand)) bridge_.write_register(offset, operand);
    } else if (faults_.pass_write(data, operand)) {
      bridge_.write_block(offset, data, operand);
    }
    return true;
  }

  bool answer(void* bytes, size_t count) {
    faults_.pass_read(bytes, count);
    return send(socket_, bytes, count, 0) == static_cast<ssize_t>(count);
  }

  const int socket_;
  Bridge& bridge_;
  Faults& faults_;
  const bool host_ring_;
  std::vector<uint8_t> inbox_;
};
