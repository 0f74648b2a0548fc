// Predicts the residue of each result of the systolic multiplier. As integers, with F folded bits,
//
//   2^34 result = (a b - the folded bits) / 2^F + each x and y times its weight + q p + a constant,
//
// and 2^34 is 1 modulo 2^17 - 1. So this is one more column of the reducer, in its group 1, whose
// weights are residues. Those of a and b are the ones that came with them through the lanes.
//
// Cycle 0 is that of the operands' limb 0.
module prime_residue_check
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter  int unsigned Limbs   = 8,
    parameter  int unsigned Bits    = 50,  // of a limb
    parameter  int unsigned Latency = 56,  // the cycle of expected_o
    parameter  int unsigned Address = 0,   // of its 2 Pairs + 3 constants in the image
    localparam int unsigned Pairs   = Limbs * Bits / TileBits
) (
    input  logic                        clk_i,
    input  image_word_t                 image_i,
    input  logic       [   DigitBits:0] a_i,  // these two come in cycle residue_lag(Limbs)
    input  logic       [   DigitBits:0] b_i,
    input  logic signed [ColumnBits-1:0] x_i [Pairs],
    input  logic signed [ DigitBits-1:0] y_i [Pairs],
    input  logic signed [ DigitBits-1:0] q0_i[1],
    input  logic signed [ DigitBits-1:0] q1_i[1],
    input  fold_sum_t                   excess_i,
    output residue_t                    expected_o
);
  localparam int unsigned ProductCycle = residue_lag(Limbs) + 4;
  localparam int unsigned AddendCycle = SystolicProductLatency + 13;
  localparam int unsigned ColumnCycle = AddendCycle + Pairs + 2;

  digit_t [2*Pairs-1:0] weights;
  digit_t [1:0] modulus;
  residue_t constant, a_q, b_q, expected;
  logic [2*DigitBits:0] product, addend;
  fold_sum_t folded, stepped, column_q;

  prime_table #(
      .Address(Address),
      .Count(2 * Pairs + 3),
      .Bits(DigitBits)
  ) u_constants (
      .clk_i,
      .image_i,
      .entries_o({constant, modulus, weights})
  );

  // Each is the sum of two residues, so adding its carry gives no other.
  always_ff @(posedge clk_i) begin
    a_q <= a_i[DigitBits-1:0] + residue_t'(a_i[DigitBits]);
    b_q <= b_i[DigitBits-1:0] + residue_t'(b_i[DigitBits]);
    column_q <= stepped - excess_i;
  end

  prime_tile #(
      .WideBits(DigitBits + 1),
      .SumBits ($bits(product))
  ) u_product (
      .clk_i,
      .wide_i({1'b0, rotated(a_q, DigitBits - Pairs * TileBits % DigitBits)}),
      .narrow_i({1'b0, b_q}),
      .addend_i($bits(product)'(constant)),
      .sum_o(product)
  );

  prime_delay #(
      .Bits    ($bits(product)),
      .Cycles  (AddendCycle - ProductCycle),
      .ForAdder(1'b1)
  ) u_addend (
      .clk_i,
      .data_i(product),
      .data_o(addend)
  );

  prime_inner_product #(
      .Pairs(Pairs)
  ) u_fold (
      .clk_i,
      .x_i,
      .y_i,
      .weights_i(weights),
      .addend_i(fold_sum_t'(addend)),
      .sum_o(folded)
  );

  prime_inner_product #(
      .Pairs(1),
      .XBits(DigitBits)
  ) u_step (
      .clk_i,
      .x_i(q0_i),
      .y_i(q1_i),
      .weights_i(modulus),
      .addend_i(folded),
      .sum_o(stepped)
  );

  prime_residue_fold #(
      .Bits(FoldSumBits)
  ) u_residue (
      .clk_i,
      .value_i  (column_q),
      .residue_o(expected)
  );

  prime_delay #(
      .Bits  (DigitBits),
      .Cycles(Latency - ColumnCycle - 3)
  ) u_expected (
      .clk_i,
      .data_i(expected),
      .data_o(expected_o)
  );
endmodule
