// A processor for arithmetic modulo a loadable prime. Its lanes run one program on a pairing each,
// and take turns at one pipelined multiplier. docs/prime-engine.md describes it.
module prime_engine
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter logic [127:0] Multiplier = "pipelined",
    parameter int unsigned ModulusBits  = 381,
    parameter int unsigned Width        = 408,  // of a register, with room for unreduced values
    parameter int unsigned Lanes        = 8,
    parameter int unsigned MulLatency   = 28,   // from a `mul` to an instruction that reads it
    parameter int unsigned ProgramWords = 8192
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        program_we_i,
    input  logic [19:0] program_addr_i,
    input  logic [31:0] program_data_i,
    input  logic        start_i,
    input  logic [15:0] command_i,
    input  logic        continues_i,
    input  logic        in_valid_i,
    input  logic [31:0] in_data_i,
    output logic        in_ready_o,
    output logic        out_valid_o,
    output logic [31:0] out_data_o,
    output logic        pairing_o,
    output logic        busy_o
);
  localparam int unsigned Limbs = pieces(Width, LimbBits);
  localparam int unsigned Bits = pieces(Width, Limbs);
  localparam int unsigned Words = pieces(Width, WordBits);
  localparam int unsigned LaneBits = lane_bits(Lanes);
  // The cycles in which lane 0's operands reach the multiplier, and its product leaves.
  localparam int unsigned OperandCycle = 3 + Limbs;
  localparam int unsigned ProductCycle = MulLatency - 2;

  if (!(Lanes inside {1, 2, 4, 8})) begin : g_check_lanes
    $error("Lanes must be 1, 2, 4 or 8");
  end
  if (Multiplier != "pipelined" && (Lanes != 1 || Limbs * Bits != Width)) begin : g_check_serial
    $error("a serial multiplier serves one lane, of equal limbs");
  end
  if (Width <= ModulusBits || Words >= 2 ** $bits(word_index_t)) begin : g_check_width
    $error("Width must exceed ModulusBits, and be at most 15 words");
  end
  if (ProgramWords != 2 ** $clog2(ProgramWords) || ProgramWords > 2 ** NBits) begin : g_check_size
    $error("ProgramWords must be a power of two that a jump can span");
  end

  image_word_t image_q;
  issue_t issue;
  stream_t stream;
  control_t control;
  logic [Limbs*Bits-1:0] bus, a_skewed, b_skewed, a;
  logic [Width-1:0] product;
  logic biased, operands_valid, store, product_valid;
  logic [LaneBits-1:0] store_row;
  // verilator lint_off UNUSEDSIGNAL
  turn_t turn;  // these three are rounded up
  logic [Words*WordBits-1:0] bias;
  logic [Limbs*Bits-1:0] b;
  // verilator lint_on UNUSEDSIGNAL

  always_ff @(posedge clk_i) begin
    image_q <= '{
        valid: program_we_i && program_addr_i >> NBits == 0,
        address: NBits'(program_addr_i),
        data: program_data_i
    };
  end

  prime_sequencer #(
      .Lanes(Lanes),
      .ProgramWords(ProgramWords),
      .DrainCycles(MulLatency + Lanes + AddLatency)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .image_i(image_q),
      .start_i,
      .command_i,
      .continues_i,
      .in_valid_i,
      .in_data_i,
      .in_ready_o,
      .pairing_o,
      .busy_o,
      .issue_o(issue),
      .stream_o(stream)
  );

  prime_dispatch #(
      .Lanes(Lanes),
      .MulLatency(MulLatency)
  ) u_dispatch (
      .clk_i,
      .rst_i,
      .issue_i(issue),
      .control_o(control),
      .turn_o(turn)
  );

  prime_lanes #(
      .Lanes(Lanes),
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_lanes (
      .clk_i,
      .control_i(control),
      .turn_i(LaneBits'(turn.lane)),
      .bus_i(bus),
      .a_o(a_skewed),
      .b_o(b_skewed)
  );

  prime_table #(
      .Address(TableAddress),
      .Count(Words),
      .Bits(WordBits)
  ) u_bias (
      .clk_i,
      .image_i  (image_q),
      .entries_o(bias)
  );

  prime_delay #(
      .Bits  (1),
      .Cycles(3)
  ) u_biased (
      .clk_i,
      .data_i(turn.multiply),
      .data_o(biased)
  );

  prime_operand #(
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_a (
      .clk_i,
      .bias_i((Limbs * Bits)'(bias)),
      .biased_i(biased),
      .skewed_i(a_skewed),
      .operand_o(a)
  );

  prime_operand #(
      .Limbs(Limbs),
      .Bits (Bits)
  ) u_b (
      .clk_i,
      .bias_i((Limbs * Bits)'(bias)),
      .biased_i(biased),
      .skewed_i(b_skewed),
      .operand_o(b)
  );

  prime_multiplier #(
      .Kind(Multiplier),
      .ModulusBits(ModulusBits),
      .Width(Width),
      .Latency(ProductCycle - OperandCycle),
      .Address(TableAddress + Words)
  ) u_multiplier (
      .clk_i,
      .rst_i,
      .valid_i(operands_valid),
      .image_i(image_q),
      .a_i(Width'(a)),
      .b_i(Width'(b)),
      .result_o(product)
  );

  prime_delay #(
      .Bits  (1),
      .Cycles(ProductCycle)
  ) u_product_valid (
      .clk_i,
      .data_i(turn.multiply),
      .data_o(product_valid)
  );

  prime_delay #(
      .Bits  (2 + LaneBits),
      .Cycles(OperandCycle)
  ) u_operand_turn (
      .clk_i,
      .data_i({turn.multiply, turn.store, LaneBits'(turn.lane)}),
      .data_o({operands_valid, store, store_row})
  );

  prime_buffer #(
      .Lanes(Lanes),
      .Bits (Limbs * Bits)
  ) u_buffer (
      .clk_i,
      .rst_i,
      .stream_i(stream),
      .load_i(turn.load),
      .load_row_i(LaneBits'(turn.row)),
      .store_i(store),
      .store_row_i(store_row),
      .stored_i(a),
      .product_valid_i(product_valid),
      .product_i((Limbs * Bits)'(product)),
      .bus_o(bus),
      .out_valid_o,
      .out_data_o
  );
endmodule
