// The datapath around any multiplier but the systolic one: a lane has an adder to itself, and
// operands are lined up whole before they are multiplied.
module prime_datapath
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter logic        [127:0] Multiplier  = "serial",
    parameter int unsigned         ModulusBits = 381,
    parameter int unsigned         Width       = 408,
    parameter int unsigned         Lanes       = 1,
    parameter int unsigned         MulLatency  = 243
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  image_word_t image_i,
    input  issue_t      issue_i,
    input  stream_t     stream_i,
    output logic        out_valid_o,
    output word_t       out_data_o
);
  localparam int unsigned Limbs = pieces(Width, LimbBits);
  localparam int unsigned Bits = pieces(Width, Limbs);
  localparam int unsigned Words = pieces(Width, WordBits);
  localparam int unsigned LaneBits = lane_bits(Lanes);
  // The cycles in which lane 0's operands reach the multiplier, and its product leaves.
  localparam int unsigned OperandCycle = 3 + Limbs;
  localparam int unsigned ProductCycle = MulLatency - 2;

  if (Lanes != 1 || Limbs * Bits != Width) begin : g_check_serial
    $error("a serial multiplier serves one lane, of equal limbs");
  end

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

  prime_dispatch #(
      .Lanes(Lanes),
      .MulLatency(MulLatency)
  ) u_dispatch (
      .clk_i,
      .rst_i,
      .issue_i,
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
      .image_i,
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
      .image_i,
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
      .stream_i,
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
