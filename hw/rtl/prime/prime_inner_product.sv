// A cascade of DSPs that adds up (x + u)(y + v), modulo 2^FoldSumBits.
//
// This is Winograd's inner product. A term is x v + y u + x y + u v, so one DSP multiplies two
// digits by a weight each. The x y are the same for every column of the weights, and the u v are
// constant, so both are cheap to take away.
//
// Pair j comes in cycle j, the addend in cycle 2, and the sum in cycle Pairs + 2.
module prime_inner_product
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Pairs    = 9,
    parameter int unsigned XBits    = 26,
    parameter bit          Weighted = 1'b1  // if not, u and v are 0
) (
    input  logic                        clk_i,
    input  logic signed [    XBits-1:0] x_i     [Pairs],
    input  logic signed [DigitBits-1:0] y_i     [Pairs],
    // verilator lint_off UNUSEDSIGNAL
    input  digit_t      [2*Pairs-1:0]   weights_i,  // each u, unsigned, and then its v, signed
    // verilator lint_on UNUSEDSIGNAL
    input  fold_sum_t                   addend_i,
    output fold_sum_t                   sum_o
);
  localparam int unsigned WideBits = XBits > DigitBits ? XBits + 1 : DigitBits + 2;

  for (genvar j = 0; j < Pairs; j++) begin : g_pair
    logic signed [WideBits-1:0] u;
    logic signed [DigitBits:0] v;
    fold_sum_t addend, sum;

    assign u = Weighted ? WideBits'(weights_i[2*j]) : '0;
    assign v = Weighted ? (DigitBits + 1)'(signed'(weights_i[2*j+1])) : '0;

    if (j == 0) begin : g_first
      assign addend = addend_i;
    end else begin : g_later
      assign addend = g_pair[j-1].sum;
    end

    prime_tile #(
        .WideBits(WideBits),
        .SumBits (FoldSumBits)
    ) u_tile (
        .clk_i,
        .wide_i(WideBits'(x_i[j]) + u),
        .narrow_i((DigitBits + 1)'(y_i[j]) + v),
        .addend_i(addend),
        .sum_o(sum)
    );
  end

  assign sum_o = g_pair[Pairs-1].sum;
endmodule
