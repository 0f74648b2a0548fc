// Generated from hw/spec/registers.toml by `python -m toolchain.generate`. Do not edit.
package shell_pkg;
  // verilator lint_off UNUSEDPARAM
  // The version of this interface.
  localparam logic [31:0] InterfaceVersion = 32'h2;
  // `PAIR` in little-endian ASCII.
  localparam logic [31:0] Magic = 32'h52494150;
  // The PCI subsystem vendor id of every image.
  localparam logic [15:0] PciSubsystemVendor = 16'h7061;
  // The PCI subsystem id of every image.
  localparam logic [15:0] PciSubsystem = 16'h6972;
  // Written to the first word of `HOST_RING`, it starts the copying.
  localparam logic [15:0] RingStart = 16'ha55a;
  // The most engines that a card holds.
  localparam int unsigned MaxEngines = 32;
  // The size of the register space.
  localparam int unsigned RegisterBytes = 4096;
  // The size of the data window.
  localparam int unsigned WindowBytes = 524288;
  // Where the reply ring begins in the window. The request ring begins at 0.
  localparam int unsigned ReplyOffset = 262144;
  // The largest ring. A ring in host memory is aligned to this.
  localparam int unsigned MaxRingBytes = 131072;
  // Frames, transfers and positions in a ring are whole lines of this size.
  localparam int unsigned LineBytes = 64;
  // The words that a slot holds besides a recipe and a payload.
  localparam int unsigned FramingWords = 4;
  // A payload that fits the slots of every card, in both directions.
  localparam int unsigned BasicPayloadWords = 1016;
  // The longest recipe and payload of a request, in slots of the full size.
  localparam int unsigned MaxPayloadWords = 2044;
  // The longest recipe and payload of a reply, in slots of the full size.
  localparam int unsigned MaxReplyWords = 4092;
  // The longest program image.
  localparam int unsigned MaxProgramWords = 1048576;
  // The words in one step of a program frame's address.
  localparam int unsigned ProgramUnitWords = 16;
  // The cycles in one step of `BOUNDS.LIMIT`.
  localparam int unsigned LimitUnitCycles = 512;
  // The constant `MAGIC`.
  localparam logic [11:0] RegMagic = 12'h0;
  // The constant `INTERFACE_VERSION`.
  localparam logic [11:0] RegVersion = 12'h4;
  // What the card holds.
  localparam logic [11:0] RegConfig = 12'h8;
  // The state of the whole card.
  localparam logic [11:0] RegState = 12'hc;
  // The card's sizes, each as a power of two.
  localparam logic [11:0] RegSizes = 12'h10;
  // Makes `SIGNED.SESSION` the owner, if the card is ready and has none.
  localparam logic [11:0] RegClaim = 12'h14;
  // Ends the session. The card drops all work and clears itself. Programs and counters survive.
  localparam logic [11:0] RegClose = 12'h18;
  // Copies the three counters, in one cycle, to the registers that show them.
  localparam logic [11:0] RegSnapshot = 12'h1c;
  // The lines that the host has written to the request ring.
  localparam logic [11:0] RegSubmit = 12'h20;
  // The lines that the host has read from the reply ring. The card then zeroes them.
  localparam logic [11:0] RegRelease = 12'h24;
  // The host's positions, as the card last heard them.
  localparam logic [11:0] RegDoorbells = 12'h28;
  // The card's positions.
  localparam logic [11:0] RegProgress = 12'h2c;
  // Words 1 to 3 hold bits 31:16, 47:32 and 63:48 of the ring's bus address. `RING_START` in word 0 fixes them until the session ends.
  localparam logic [11:0] RegHostRing = 12'h30;
  // The words in `HOST_RING`.
  localparam int unsigned RegHostRingWords = 4;
  // Cycles of the engines' clock since power-on, in steps of 32, low word first.
  localparam logic [11:0] RegCycles = 12'h40;
  // The words in `CYCLES`.
  localparam int unsigned RegCyclesWords = 2;
  // Cycles spent on the frames that have been answered, summed over the engines.
  localparam logic [11:0] RegBusyCycles = 12'h48;
  // The words in `BUSY_CYCLES`.
  localparam int unsigned RegBusyCyclesWords = 2;
  // Pairs computed in those frames, known answers included.
  localparam logic [11:0] RegPairings = 12'h50;
  // The words in `PAIRINGS`.
  localparam int unsigned RegPairingsWords = 2;
  // What the board reports of its own condition. A board with no sensors gives 0.
  localparam logic [11:0] RegSensors = 12'h58;
  // The profile, the engine and each curve, as ASCII words between spaces, padded with zeros.
  localparam logic [11:0] RegDescription = 12'h80;
  // The words in `DESCRIPTION`.
  localparam int unsigned RegDescriptionWords = 32;
  // The card is sound.
  localparam logic [2:0] ErrorNone = 3'h0;
  // A request claimed more words than a slot holds.
  localparam logic [2:0] ErrorLength = 3'h1;
  // A request's checksum was wrong.
  localparam logic [2:0] ErrorChecksum = 3'h2;
  // A request was out of order, from another session, or for an engine that is not there.
  localparam logic [2:0] ErrorTag = 3'h3;
  // The host refused a write to its ring.
  localparam logic [2:0] ErrorHostRing = 3'h4;
  // The answer is the register's word.
  localparam logic [31:0] SocketReadRegister = 32'h1;
  // The operand is the word to write. There is no answer.
  localparam logic [31:0] SocketWriteRegister = 32'h2;
  // The operand counts bytes, and the answer is those bytes.
  localparam logic [31:0] SocketReadBlock = 32'h3;
  // The operand counts the bytes that follow. There is no answer.
  localparam logic [31:0] SocketWriteBlock = 32'h4;
  // The answer is the bus address of the harness's ring in two words, or 0 if it has none.
  localparam logic [31:0] SocketFindHostRing = 32'h5;
  // Like `READ_BLOCK`, but from that ring.
  localparam logic [31:0] SocketReadHostRing = 32'h6;
  // verilator lint_on UNUSEDPARAM
  typedef struct packed {
    logic [17:0] unused_14;
    logic [1:0] slots;
    logic [0:0] unused_11;
    logic digests;
    logic host_ring;
    logic emulated;
    logic [1:0] unused_6;
    logic [5:0] engines;
  } config_t;
  typedef struct packed {
    logic [10:0] unused_21;
    logic host_ring;
    logic [2:0] error;
    logic ready;
    logic [15:0] session;
  } state_t;
  typedef struct packed {
    logic [11:0] unused_20;
    logic [4:0] reply_slot;
    logic [4:0] request_slot;
    logic [4:0] reply_ring;
    logic [4:0] request_ring;
  } sizes_t;
  typedef struct packed {
    logic [0:0] unused_31;
    logic [14:0] released;
    logic [0:0] unused_15;
    logic [14:0] submitted;
  } doorbells_t;
  typedef struct packed {
    logic [0:0] unused_31;
    logic [14:0] replied;
    logic [0:0] unused_15;
    logic [14:0] taken;
  } progress_t;
  typedef struct packed {
    logic [12:0] unused_19;
    logic has_power;
    logic [1:0] power;
    logic [15:0] temperature;
  } sensors_t;
  typedef struct packed {
    logic [15:0] session;
    logic [15:0] value;
  } signed_t;
  typedef struct packed {
    logic [15:0] session;
    logic [4:0] engine;
    logic [10:0] frame;
  } tag_t;
  typedef struct packed {
    logic continues;
    logic loads;
    logic [1:0] unused_28;
    logic [11:0] length;
    logic [15:0] command;
  } control_t;
  typedef struct packed {
    logic [8:0] recipe;
    logic [22:0] limit;
  } bounds_t;
  typedef struct packed {
    logic recipe;
    logic [18:0] unused_12;
    logic [11:0] last;
  } head_t;
  typedef struct packed {
    logic damaged;
    logic overflow;
    logic late;
    logic [16:0] unused_12;
    logic [11:0] pairings;
  } outcome_t;
  typedef struct packed {
    logic more;
    logic [0:0] unused_30;
    logic finishes;
    logic [1:0] carried;
    logic hashes;
    logic swaps;
    logic descends;
    logic [11:0] words;
    logic [11:0] address;
  } step_t;
endpackage
