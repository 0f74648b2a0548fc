// The adders against SystemVerilog's own `+`.
module prime_adder_proof #(
    parameter int unsigned Bits = 816
) (
    input logic clk_i,
    input logic [Bits-1:0] a_i,
    input logic [Bits-1:0] b_i
);
  logic [1:0] f_filled = '0;
  logic [1:0][Bits-1:0] f_sums;
  logic [Bits-1:0] sum_o;

  prime_adder #(.Bits(Bits)) u_adder (.*);

  always_ff @(posedge clk_i) {f_filled, f_sums} <= {f_filled[0], 1'b1, f_sums[0], a_i + b_i};
  always_comb if (f_filled[1]) assert (sum_o == f_sums[1]);
endmodule

module increment_proof
  import shell_stream_pkg::*;
(
    input logic [19:0] count_i
);
  always_comb assert (increment(count_i) == count_i + 20'd1);
  always_comb assert (decrement(count_i) == count_i - 20'd1);
endmodule
