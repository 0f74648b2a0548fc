// Checks each result of the systolic multiplier, modulo 3. As integers, with F folded bits,
//
//   2^34 result = (a b - the folded bits) / 2^F + each x and y times its weight + q p + a constant,
//
// so the result's residue follows from those of a, b, each x and y, and q. The image gives what each
// is multiplied by. Cycle 0 is that of the operands' limb 0.
module prime_residue_check
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter  int unsigned Limbs   = 8,
    parameter  int unsigned Bits    = 50,  // of a limb
    parameter  int unsigned Address = 0,   // of its 2 Pairs + 2 constants in the image
    localparam int unsigned Pairs   = Limbs * Bits / TileBits
) (
    input  logic                       clk_i,
    input  image_word_t                image_i,
    input  logic                       valid_i,
    input  logic        [    Bits-1:0] a_i       [Limbs],
    input  logic        [    Bits-1:0] b_i       [Limbs],
    input  logic        [TileBits-1:0] pairs_i   [Pairs],
    input  digit_t      [         1:0] quotient_i,
    input  logic        [    Bits-1:0] result_i  [Limbs],
    output logic                       damaged_o
);
  // The cycles in which each residue is known.
  localparam int unsigned OperandsCycle = Limbs + 1;
  localparam int unsigned PairsCycle = SystolicProductLatency + Pairs + 1;
  localparam int unsigned QuotientCycle = SystolicProductLatency + Pairs + 12;
  localparam int unsigned ResultCycle =
      SystolicProductLatency + systolic_reducer_latency(Limbs * Bits) + Limbs + 1;

  residue_t [Limbs-1:0] limb_weights;
  residue_t [Pairs-1:0] x_weights, y_weights;
  residue_t modulus, constant, a, b, x, y, q, result;
  residue_t product_q, late_product, fold_q, late_fold, expected_q, late_expected;
  logic [ColumnBits-1:0] xs[Pairs];
  digit_t ys[Pairs];
  logic [2*DigitBits-1:0] quotient[1];
  logic late_valid;

  for (genvar k = 0; k < Limbs; k++) begin : g_limb
    assign limb_weights[k] = residue_t'(1 + k * Bits % 2);
  end
  for (genvar j = 0; j < Pairs; j++) begin : g_pair
    assign {ys[j], xs[j]} = pairs_i[j];
  end
  assign quotient[0] = quotient_i ^ {2{1'b1, (DigitBits - 1)'(0)}};

  prime_table #(
      .Address(Address),
      .Count(2 * Pairs + 2),
      .Bits($bits(residue_t))
  ) u_constants (
      .clk_i,
      .image_i,
      .entries_o({constant, modulus, y_weights, x_weights})
  );

  prime_residue #(
      .Count(Limbs),
      .Bits (Bits)
  ) u_a (
      .clk_i,
      .values_i(a_i),
      .weights_i(limb_weights),
      .sum_o(a)
  );

  prime_residue #(
      .Count(Limbs),
      .Bits (Bits)
  ) u_b (
      .clk_i,
      .values_i(b_i),
      .weights_i(limb_weights),
      .sum_o(b)
  );

  prime_residue #(
      .Count(Pairs),
      .Bits (ColumnBits)
  ) u_x (
      .clk_i,
      .values_i(xs),
      .weights_i(x_weights),
      .sum_o(x)
  );

  prime_residue #(
      .Count(Pairs),
      .Bits (DigitBits)
  ) u_y (
      .clk_i,
      .values_i(ys),
      .weights_i(y_weights),
      .sum_o(y)
  );

  prime_residue #(
      .Count(1),
      .Bits (2 * DigitBits)
  ) u_q (
      .clk_i,
      .values_i(quotient),
      .weights_i(modulus),
      .sum_o(q)
  );

  prime_residue #(
      .Count(Limbs),
      .Bits (Bits)
  ) u_result (
      .clk_i,
      .values_i(result_i),
      .weights_i(limb_weights),
      .sum_o(result)
  );

  prime_delay #(
      .Bits  ($bits(residue_t)),
      .Cycles(PairsCycle - OperandsCycle - 1)
  ) u_product (
      .clk_i,
      .data_i(product_q),
      .data_o(late_product)
  );

  prime_delay #(
      .Bits  ($bits(residue_t)),
      .Cycles(QuotientCycle - PairsCycle - 1)
  ) u_fold (
      .clk_i,
      .data_i(fold_q),
      .data_o(late_fold)
  );

  prime_delay #(
      .Bits  ($bits(residue_t)),
      .Cycles(ResultCycle - QuotientCycle - 1)
  ) u_expected (
      .clk_i,
      .data_i(expected_q),
      .data_o(late_expected)
  );

  prime_delay #(
      .Bits  (1),
      .Cycles(ResultCycle)
  ) u_valid (
      .clk_i,
      .data_i(valid_i),
      .data_o(late_valid)
  );

  always_ff @(posedge clk_i) begin
    product_q <= product_modulo_3(product_modulo_3(a, b), residue_t'(1 + Pairs * TileBits % 2));
    fold_q <= modulo_3({late_product, x, y});
    expected_q <= modulo_3({late_fold, q, constant});
    damaged_o <= late_valid && late_expected != result;
  end
endmodule
