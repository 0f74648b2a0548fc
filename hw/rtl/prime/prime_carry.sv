// Passes each signed sum's carry to the next, which comes a cycle later. It takes one cycle.
module prime_carry #(
    parameter int unsigned Limbs   = 16,
    parameter int unsigned Bits    = 50,  // of a limb
    parameter int unsigned SumBits = 57
) (
    input  logic                      clk_i,
    input  logic signed [SumBits-1:0] sums_i [Limbs],
    output logic        [   Bits-1:0] limbs_o[Limbs]
);
  for (genvar k = 0; k < Limbs; k++) begin : g_limb
    // verilator lint_off UNUSEDSIGNAL
    logic signed [SumBits-1:0] total_q;  // the last carry goes nowhere
    // verilator lint_on UNUSEDSIGNAL

    if (k == 0) begin : g_lowest
      always_ff @(posedge clk_i) total_q <= sums_i[k];
    end else begin : g_higher
      always_ff @(posedge clk_i) total_q <= sums_i[k] + (g_limb[k-1].total_q >>> Bits);
    end

    assign limbs_o[k] = total_q[Bits-1:0];
  end
endmodule
