// The residue of a signed value. Limb k comes in cycle k, and the residue leaves in cycle
// residue_lag(Limbs). The limbs are added modulo 2^51 - 1, which 2^17 - 1 divides.
module prime_residue
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Limbs = 8,
    parameter int unsigned Bits  = 50  // of a limb
) (
    input  logic                clk_i,
    input  logic     [Bits-1:0] limbs_i[Limbs],
    output residue_t            residue_o
);
  localparam int unsigned TermBits = 3 * DigitBits;
  localparam int unsigned SumBits = TermBits + $clog2(Limbs + 1);
  // Flipping the sign bit makes the value unsigned, and adds a power of two that this takes away.
  localparam residue_t Offset = ~rotated(1, Limbs * Bits - 1);

  for (genvar k = 0; k < Limbs; k++) begin : g_limb
    logic [TermBits-1:0] limb, term;
    logic [SumBits-1:0] below, sum_q;

    assign limb = TermBits'({limbs_i[k][Bits-1] ^ (k == Limbs - 1), limbs_i[k][Bits-2:0]});
    assign term = TermBits'({limb, limb} >> TermBits - k * Bits % TermBits);

    if (k == 0) begin : g_lowest
      assign below = SumBits'(Offset);
    end else begin : g_higher
      assign below = g_limb[k-1].sum_q;
    end

    always_ff @(posedge clk_i) sum_q <= below + SumBits'(term);
  end

  prime_residue_fold #(
      .Bits(SumBits)
  ) u_fold (
      .clk_i,
      .value_i(g_limb[Limbs-1].sum_q),
      .residue_o
  );
endmodule
