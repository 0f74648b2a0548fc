// The residue of an unsigned integer of up to four digits. It takes three cycles.
module prime_residue_fold
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Bits = 46
) (
    input  logic                clk_i,
    input  logic     [Bits-1:0] value_i,
    output residue_t            residue_o
);
  digit_t [3:0] digits;
  logic [DigitBits:0] low_q, high_q;
  logic [DigitBits+1:0] sum_q;

  assign digits = $bits(digits)'(value_i);

  always_ff @(posedge clk_i) begin
    low_q <= {1'b0, digits[0]} + {1'b0, digits[1]};
    high_q <= {1'b0, digits[2]} + {1'b0, digits[3]};
    sum_q <= {1'b0, low_q} + {1'b0, high_q};
    residue_o <= residue_sum(sum_q[DigitBits-1:0], residue_t'(sum_q[DigitBits+:2]));
  end
endmodule
