// The types and sizes that the prime engine's modules share.
//
// Timing is given in cycles of an instruction. In cycle 0 its operands' addresses reach the lowest
// limb of lane 0. Limb k of lane i does the same things i + k cycles later.
package prime_pkg;
  import prime_isa_pkg::*;

  localparam int unsigned WordBits = 32;
  localparam int unsigned RegisterBits = FarBits + DBits;
  localparam int unsigned TileBits = DigitBits + ColumnBits;
  localparam int unsigned HalfProductLatency = 11;
  localparam int unsigned SystolicProductLatency = HalfProductLatency + 4;
  localparam int unsigned WordResidueLatency = 5;

  typedef logic [DigitBits-1:0] digit_t;
  // Modulo the prime 2^17 - 1. So `~` negates, a rotation doubles, and all ones is 0 too.
  typedef logic [DigitBits-1:0] residue_t;
  typedef logic [FoldSumBits-1:0] fold_sum_t;
  typedef logic [$clog2(KeptPlaces)-1:0] place_t;
  typedef logic [WordBits-1:0] word_t;
  typedef logic [RegisterBits-1:0] register_t;
  typedef logic [3:0] lane_t;  // also a row of the buffer
  typedef logic [3:0] word_index_t;

  // One word of the image on its way in.
  typedef struct packed {
    logic valid;
    logic [NBits-1:0] address;
    word_t data;
  } image_word_t;

  // A decoded instruction, in cycle -1. In the systolic engine a register's lowest bit is its bank.
  typedef struct packed {
    logic clear;  // from here to `place`, in the systolic engine only
    logic invert;
    logic keep;
    logic inverse;  // in place of b
    logic kept;  // likewise
    place_t place;
    logic multiply;
    logic store;
    logic load;
    logic write;  // to d, with the adder's latency
    logic from_bus;
    logic test;
    logic conditional;
    logic subtract;
    logic [ShiftBits-1:0] shift;
    register_t d;
    register_t a;
    register_t b;
  } issue_t;

  // One word into the buffer or out of it, in cycle -1.
  typedef struct packed {
    logic fill;
    logic send;
    lane_t row;
    word_index_t word;
    word_t data;
  } stream_t;

  // What a slice does in one cycle, on behalf of four different instructions.
  typedef struct packed {
    register_t a;  // cycle 0
    register_t b;
    logic [ShiftBits-1:0] shift;  // cycle 1
    logic test;  // cycle 2
    logic conditional;
    logic subtract;
    logic write;  // cycle 3, or MulLatency - 1
    logic from_bus;
    register_t d;
  } control_t;

  // The same for a slice of the systolic engine, whose additions take six cycles.
  typedef struct packed {
    register_t a;  // cycle 0
    register_t b;
    logic [ShiftBits-1:0] shift;  // cycle 2
    logic test;
    logic conditional;
    logic bank;
    logic drop_a;
    logic subtract;  // cycle 3
    logic from_bus;
    logic write;  // cycle 4
    register_t d;
  } banked_control_t;

  // What a limb of the systolic engine's shared buses does in one cycle.
  typedef struct packed {
    place_t read_place;  // cycle 0
    logic [2:0] adder;  // cycle 2: whose operands these are
    logic clear;  // a is 0, whatever the registers hold
    logic kept;
    logic inverse;
    logic keep;  // cycle 4
    place_t write_place;
    logic product;  // the lanes are to be given a product, and not a row of the buffer
  } operand_control_t;

  // Which lane has the shared buses, and for what. Lane i's turn is in cycle i.
  typedef struct packed {
    logic multiply;
    logic store;
    logic load;
    lane_t lane;
    lane_t row;  // the one to load
  } turn_t;

  function automatic int unsigned pieces(int unsigned bits, int unsigned piece_bits);
    return (bits + piece_bits - 1) / piece_bits;
  endfunction

  function automatic int unsigned lane_bits(int unsigned lanes);
    return lanes > 1 ? $clog2(lanes) : 1;
  endfunction

  function automatic int unsigned serial_word_count(int unsigned width);
    return width / WordBits + 1;
  endfunction

  // Also its issue interval. For nine words it is the 130 cycles of Azzouzi et al.
  function automatic int unsigned serial_latency(int unsigned width);
    return serial_word_count(width) * (serial_word_count(width) + SerialIdlePhases) + SerialLead;
  endfunction

  function automatic int unsigned systolic_reducer_latency(int unsigned width);
    return width / TileBits + 18;
  endfunction

  // How many division steps invert any integer below a modulus of that many bits.
  function automatic int unsigned division_steps(int unsigned bits);
    return (45907 * bits + 26313) / 19929;
  endfunction

  // The cycles by which a value's residue runs behind its lowest limb.
  function automatic int unsigned residue_lag(int unsigned limbs);
    return limbs + 3;
  endfunction

  // The lower half of this adder finds the carry that leaves the top, and so enters at the bottom.
  function automatic residue_t residue_sum(residue_t a, residue_t b);
    return DigitBits'({a, a} + {b, b} >> DigitBits);
  endfunction

  // Times 2^bits.
  function automatic residue_t rotated(residue_t a, int unsigned bits);
    return DigitBits'({a, a} >> DigitBits - bits % DigitBits);
  endfunction

  function automatic logic is_zero(residue_t a);
    return a == '0 || a == '1;
  endfunction

  function automatic logic differ(residue_t a, residue_t b);
    return a != b && !(is_zero(a) && is_zero(b));
  endfunction
endpackage
